//! Fuzzes the compiled rules against the rules as they are written. *Word code* is what the rules
//! are compiled to (see `compiler::code`). The *packed* solvers run it on positions that are
//! encoded as keys of a fixed number of machine words (see `engine::game::packing`).
//!
//! The games come from [`word_games`], [`sequence_games`], [`line_games`] and [`linked_games`].
//! Each test also counts how many of its inputs got as far as a comparison, so that it cannot pass
//! by giving up on all of them.

use super::differential::{Tally, texts};
use super::{TICKS, fuzz, line_games, linked_games, run, run_for, sequence_games, word_games};
use crate::base::budget::Budget;
use crate::base::error::ErrorKind;
use crate::base::stack::on_large_stack;
use crate::compiler::facts::shortened_field;
use crate::compiler::kernels::Literal;
use crate::engine::game::packing::{BAILED_OUT, DONE, OUTGROWN, Packing, Purpose};
use crate::engine::game::{Position, Shortcut, Shortcuts, Term};
use crate::language::eval::lower;
use crate::language::value::Value;
use crate::render::printed_size;
use crate::study::Finding;
use crate::theory::Player;
use std::collections::BTreeSet;

/// Every shortcut, with the rules compiled at once.
const EAGER: Shortcuts = Shortcuts::ALL.without(Shortcut::WarmUp);

/// How many times the keys may be given more bits, for one list of positions, when an option does
/// not fit in them.
const MOST_WIDENINGS: usize = 3;

/// Left's options from one position, as they are written. It is `None` if they were not listed.
type WrittenOptions = Option<BTreeSet<String>>;

fn written(position: &Term) -> String {
    position.as_position().unwrap().written()
}

/// Left's options from each position, as word code lists them. The result is `None` if the game
/// cannot be packed or compiled.
fn options_by_word_code(
    positions: &[&dyn Position],
    shortcuts: Shortcuts,
) -> Option<Vec<WrittenOptions>> {
    let budget = Budget::default();
    let mut out = vec![0; 1 << 16];
    // With no symmetries and no splits, each record of the output is one whole option, just as the
    // rules give it.
    let literal = shortcuts.without(Shortcut::Symmetries).without(Shortcut::Components);
    let kernel = positions[0].kernel(literal, &budget).ok()?;
    let mut packing: Box<dyn Packing> =
        kernel.packing(positions[0], Purpose::Parts, &budget).ok()?;
    for position in positions {
        packing = packing.admitting(*position).unwrap_or(packing);
    }
    let mut widenings = 0;
    'layouts: loop {
        let width = packing.key_space().words();
        let mut generators = packing.compile(width, &budget).unwrap().ok()?;
        let mut all = Vec::new();
        for position in positions {
            let Some(key) = packing.key(*position, Player::Left) else {
                all.push(None);
                continue;
            };
            let (decoded, _) = packing.position(&key);
            assert!(decoded.as_position().unwrap().is_identical(*position), "a key decodes");
            let report = generators.expand[0].run(&key, &[], &mut out);
            if report.status == OUTGROWN
                && widenings < MOST_WIDENINGS
                && let Some(wider) = packing.widened(&key, &budget).unwrap()
            {
                packing = wider;
                widenings += 1;
                continue 'layouts;
            }
            let is_full = report.written as usize + width >= out.len();
            assert!(matches!(report.status, DONE | BAILED_OUT | OUTGROWN) || is_full);
            let records = out[..report.written as usize].chunks(width + 1);
            let options = records.map(|record| written(&packing.position(&record[1..]).0));
            all.push((report.status == DONE).then(|| options.collect()));
        }
        return Some(all);
    }
}

/// Compares the moves that word code gives with those of the plain rules, for the list of positions
/// that a script ends with. Word code may give up, but it must give up where the rules have an
/// error.
///
/// `possible` counts the lists that word code could have given, and `compared` those that it gave.
fn compare_moves(script: &str, possible: &Tally, compared: &Tally) {
    let Ok(answers) = run(script) else { return };
    let Finding::Value(list) = &answers[0].finding else { panic!("a list is a value") };
    let positions: Vec<&dyn Position> =
        list.items().iter().map(|game| &**game.game().as_position().unwrap()).collect();
    let portable = EAGER.without(Shortcut::Native);
    let variants = [EAGER, portable, portable.without(Shortcut::BitParallel)];
    let [native, interpreted, by_loops] =
        variants.map(|shortcuts| options_by_word_code(&positions, shortcuts));
    assert_eq!(native, interpreted, "machine code does as the interpreter does");
    for (at, position) in positions.iter().enumerate() {
        let budget = Budget::default();
        let moves = budget.within(TICKS, || position.moves(Player::Left, &budget));
        let Some(moves) = moves.transpose() else { continue };
        let expected: WrittenOptions =
            moves.ok().map(|moves| moves.iter().map(|step| written(&step.result)).collect());
        for found in [&interpreted, &by_loops] {
            if expected.is_some() {
                possible.count();
            }
            if let Some(options) = found.as_ref().and_then(|all| all[at].as_ref()) {
                assert_eq!(Some(options), expected.as_ref(), "from {}", position.written());
                compared.count();
            }
        }
    }
}

/// Runs [`compare_moves`] on `count` random scripts. Word code must have been able to give at least
/// `least_possible` lists of moves, and must have given at least `least_share` percent of those.
fn assert_moves_agree(
    count: u64,
    script: fn(&mut fastrand::Rng) -> String,
    [least_possible, least_share]: [u64; 2],
) {
    on_large_stack(|| {
        let possible = Tally::default();
        let compared = Tally::default();
        fuzz(count, script, |script| compare_moves(script, &possible, &compared));
        let total = possible.total();
        let share = compared.percent_of(total);
        assert!(total >= least_possible && share >= least_share, "{share}% of {total}");
    });
}

#[test]
fn word_code_gives_the_moves_of_the_rules_or_gives_up() {
    assert_moves_agree(400, word_games::with_positions, [4000, 60]);
}

/// A text has no other compiled form than a packed list, and nor has a list of over 64 items.
#[test]
fn packed_lists_and_texts_give_the_moves_of_the_rules() {
    assert_moves_agree(400, sequence_games::with_positions, [3000, 80]);
}

#[test]
fn walks_along_lines_give_the_moves_of_the_rules() {
    assert_moves_agree(100, line_games::with_positions, [1000, 60]);
}

#[test]
fn few_pieces_on_a_large_board_give_the_moves_of_the_rules() {
    assert_moves_agree(60, line_games::with_few_pieces, [400, 90]);
}

#[test]
fn a_field_that_is_proved_to_get_shorter_does() {
    on_large_stack(|| {
        let compared = Tally::default();
        fuzz(1000, sequence_games::with_one_line, |script| {
            let Ok(answers) = run(script) else { return };
            let Finding::Value(list) = &answers[0].finding else { panic!("a list is a value") };
            let budget = Budget::default();
            for game in list.items().iter().map(Value::game) {
                let position = Literal::of_term(game).unwrap();
                let rules = lower(&position.program, position.game, Vec::new(), &budget);
                let Some(field) = shortened_field(&rules) else { return };
                let length = |game: &Term| match &Literal::of_term(game).unwrap().fields[field] {
                    Value::Text(text) => text.chars().count(),
                    list => list.items().len(),
                };
                for option in game.options(Player::Left, &budget).unwrap_or_default() {
                    assert!(length(&option) < length(game), "{game:?} leads to {option:?}");
                    compared.count();
                }
            }
        });
        assert!(compared.total() >= 1000);
    });
}

#[test]
fn a_range_that_is_narrowed_by_its_guards_gives_the_moves_of_the_rules() {
    assert_moves_agree(150, word_games::with_guarded_range, [600, 60]);
}

#[test]
fn packed_solvers_agree_with_the_plain_ones() {
    assert_packed_agrees(500, word_games::small, "packed", [55, 40]);
}

#[test]
fn packed_solvers_agree_with_the_plain_ones_on_text() {
    assert_packed_agrees(100, sequence_games::small, "packed", [75, 60]);
}

#[test]
fn games_that_are_compiled_together_agree_with_the_plain_rules() {
    assert_packed_agrees(200, linked_games::small, "packed", [60, 40]);
}

#[test]
fn packed_lengths_and_counts_agree_with_the_plain_ones() {
    assert_packed_agrees(150, word_games::small_and_listed, "packed", [40, 30]);
}

/// Asserts that the packed solvers agree with the plain ones on `count` random games. At least
/// `least_answered` percent of the runs must give answers, and `least_packed` percent must have
/// used packed keys whose description has the word `mark`.
fn assert_packed_agrees(
    count: u64,
    game: fn(&mut fastrand::Rng) -> String,
    mark: &str,
    [least_answered, least_packed]: [u64; 2],
) {
    use Shortcut as S;
    /// Each game is also solved with one of these switched off.
    const SWITCHED_OFF: [Shortcut; 11] = [
        S::Native,
        S::SharedSearch,
        S::BitParallel,
        S::DirectTable,
        S::NimberSearch,
        S::Automorphisms,
        S::MoveEvaluation,
        S::RankingFunctions,
        S::Invariants,
        S::Lookahead,
        S::PackedLists,
    ];
    /// A search may be decided before it meets one of these mistakes in the rules.
    const AVOIDABLE: [&str; 4] = ["index", "slice", "no score", "not a scoring"];
    on_large_stack(|| {
        let answered = Tally::default();
        let packed = Tally::default();
        let generate =
            |rng: &mut fastrand::Rng| (game(rng), SWITCHED_OFF[rng.usize(..SWITCHED_OFF.len())]);
        let inputs = fuzz(count, generate, |(script, switched_off)| {
            let plain = run_for(10 * TICKS, script, Shortcuts::NONE);
            for shortcuts in [EAGER.without(S::Native), EAGER.without(*switched_off)] {
                match (&run_for(10 * TICKS, script, shortcuts), &plain) {
                    (Ok(_), Ok(plain))
                        if !printed_size(&plain[0].finding).is_ok_and(|size| size < 100_000) => {}
                    (Ok(fast), Ok(plain)) => {
                        assert_eq!(texts(fast), texts(plain));
                        answered.count();
                        let kernels = &fast[0].statistics.activity.kernels;
                        if kernels.iter().any(|description| description.contains(mark)) {
                            packed.count();
                        }
                    }
                    (Err(error), _) | (_, Err(error)) if error.kind() == ErrorKind::Limit => {}
                    (Err(_), Err(_)) => {}
                    (Err(error), _) | (_, Err(error)) => {
                        let message = error.message();
                        assert!(AVOIDABLE.iter().any(|part| message.contains(part)), "{error}");
                    }
                }
            }
        });
        let shares = [answered.percent_of(2 * inputs), packed.percent_of(2 * inputs)];
        assert!(shares[0] >= least_answered && shares[1] >= least_packed, "{shares:?}");
    });
}

#[test]
fn every_solver_meets_a_broken_requirement_where_the_plain_rules_do() {
    on_large_stack(|| {
        let kept = Tally::default();
        let broken_by_a_move = Tally::default();
        let inputs = fuzz(400, word_games::with_requirement, |script| {
            let plain = run_for(10 * TICKS, script, Shortcuts::NONE);
            // A search for a nimber need not enter every position.
            let eager = EAGER.without(Shortcut::NimberSearch).without(Shortcut::Native);
            for shortcuts in [eager, Shortcuts::ALL.without(Shortcut::Packing)] {
                match (&run_for(10 * TICKS, script, shortcuts), &plain) {
                    (Err(error), _) | (_, Err(error)) if error.kind() == ErrorKind::Limit => {}
                    (Ok(_), Ok(_)) => kept.count(),
                    (Err(fast), Err(_)) if fast.message().contains("leads to") => {
                        broken_by_a_move.count();
                    }
                    (Err(_), Err(_)) => {}
                    (Err(error), _) | (_, Err(error)) => {
                        panic!("only one run has the error {error}")
                    }
                }
            }
        });
        assert!(kept.percent_of(2 * inputs) >= 20 && broken_by_a_move.percent_of(2 * inputs) >= 10);
    });
}
