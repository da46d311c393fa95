//! Fuzzes the input that comes from editors, the web page and files: half-edited programs, clicks
//! on a board, and files of graphs.

use super::differential::Tally;
use super::mutation::{mutated_characters, mutated_tokens};
use super::{TICKS, budget_of, fuzz, programs, word_games};
use crate::base::host::Host;
use crate::base::source::Source;
use crate::base::stack::on_large_stack;
use crate::language::check::library;
use crate::language::syntax::parse;
use crate::session::{Analysis, Session, Settings};
use crate::{Player, System};
use fastrand::Rng;
use std::sync::Arc;

/// A built-in game's file with some damage, as if it were being edited, or a random program.
fn damaged_game(rng: &mut Rng) -> String {
    let mut sample = || library()[rng.usize(..library().len())].text;
    let text = sample();
    let donor = sample();
    match rng.u8(..4) {
        0 => programs::program(rng),
        1 => mutated_characters(text, "\"'(){}[]|.,:=#\n\r\0é😀→“ 0", rng),
        _ => mutated_tokens(&mutated_tokens(text, donor, rng), donor, rng),
    }
}

#[test]
fn an_editor_can_ask_about_any_place_of_any_text() {
    fuzz(200, damaged_game, |text| {
        let source = Source::new("fuzz", text);
        let text = source.text();
        let mut analysis = Analysis::new(Arc::new(System), &source);
        assert!(analysis.diagnostics().iter().all(|found| text.get(found.range.clone()).is_some()));
        assert!(analysis.outline().iter().all(|part| text.get(part.range.clone()).is_some()));
        for place in (0..text.len() + 3).step_by(1 + text.len() / 40) {
            assert!(analysis.hover(place).is_none_or(|found| text.get(found.0).is_some()));
            assert!(analysis.definition(place).is_none_or(|name| !name.text().is_empty()));
        }
        assert!(!analysis.completions(text.len() / 2).is_empty());
    });
}

#[test]
fn every_place_of_a_move_is_in_the_picture() {
    let generate = |rng: &mut Rng| {
        let program = word_games::small(rng);
        let (definitions, _question) = program.rsplit_once('\n').unwrap();
        let starts =
            ["h", "h", "h + h", "2 * h - h + *2", "misere_play(h + h)", "conjunctive(h, h)"];
        (definitions.to_string(), starts[rng.usize(..starts.len())], rng.u64(..))
    };
    let places = Tally::default();
    let inputs = fuzz(100, generate, |(program, start, seed)| {
        let mut session = Session::new();
        let mut rng = Rng::with_seed(*seed);
        let started = session.run(program).and_then(|_| {
            session.play(&Source::new("start", start), Player::Left, &mut Vec::new())
        });
        let Ok(mut game) = started else { return };
        for _ in 0..4 {
            let picture = game.picture();
            let Some(step) = rng.choice(game.moves().unwrap_or_default()) else { return };
            for place in game.routes(std::slice::from_ref(&step)).concat().concat() {
                let attribute = format!("data-place=\"{place}\"");
                assert!(picture.contains(&attribute), "{place} of {}", step.label());
                for edited in game.edits(&place).into_iter().map(|edit| edit.position) {
                    assert!(parse(&Source::new("edit", &edited)).is_ok(), "{edited}");
                }
                places.count();
            }
            game.make(&step).unwrap();
        }
    });
    assert!(places.total() >= inputs);
}

/// A host on which every file has this text.
struct OneFile(String);

impl Host for OneFile {
    fn now(&self) -> std::time::Duration {
        System.now()
    }

    fn open(&self, _: &std::path::Path) -> std::io::Result<Box<dyn std::io::Read + '_>> {
        Ok(Box::new(self.0.as_bytes()))
    }
}

/// A file in graph6, sparse6 or digraph6 gives graphs whose edges start at their own vertices, or
/// else an error that names a line or a limit.
#[test]
fn files_of_graphs() {
    let generate = |rng: &mut Rng| {
        let openings = [":", ":", "&", "", ">>sparse6<<:", ">>digraph6<<&", ":~?@", ":~~??", "&~"];
        let opening = openings[rng.usize(..openings.len())];
        let order = rng.u8(..9);
        let length =
            if rng.bool() { usize::from(order * order).div_ceil(6) } else { rng.usize(..12) };
        let sextets = std::iter::once(order).chain((0..length).map(|_| rng.u8(..64)));
        let code: String = sextets.map(|sextet| char::from(sextet + 63)).collect();
        let text = format!("{opening}{code}\n");
        if rng.bool() { mutated_characters(&text, "~?@:&;\r\n é\0", rng) } else { text }
    };
    let answered = Tally::default();
    let inputs = fuzz(400, generate, |text| {
        let mut session = Session::with_host(Arc::new(OneFile(text.clone())), Settings::default());
        let budget = budget_of(&mut session);
        for kind in ["graphs", "digraphs"] {
            let question =
                format!("all(u in g.vertices for g in {kind}(\"file\") for (u, _, _) in g.edges)");
            match on_large_stack(|| budget.within(TICKS, || session.run(&question))) {
                Ok(Some(answers)) => {
                    assert_eq!(answers[0].holds(), Some(true));
                    answered.count();
                }
                Ok(None) => {}
                Err(error) => {
                    let message = error.message();
                    assert!(message.contains("line") || message.contains("limit"), "{error}");
                }
            }
        }
    });
    assert!(answered.percent_of(inputs) >= 10);
}
