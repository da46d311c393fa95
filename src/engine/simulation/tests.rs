//! The tree search's proofs, against a brute force on seeded random games.
//!
//! The brute force lists every turn by the written rules, and applies the definitions until nothing
//! changes. It shares no code with the search, with its space, or with the compiled rules.

use super::Deliberation;
use crate::Session;
use crate::base::budget::Budget;
use crate::base::source::Source;
use crate::base::stack::on_large_stack;
use crate::engine::game::{Move, Play, Points, Shortcut, Shortcuts, Term};
use crate::theory::{Player, Winner};
use fastrand::Rng;
use std::collections::HashMap;

const GAMES: u64 = 600;

/// The search of each turn has this many ticks.
const TICKS: u64 = 30_000;

/// A position, its mover, and Left's lead so far.
type Turn = (Term, Player, Points);

fn after(&(_, mover, lead): &Turn, step: &Move) -> Turn {
    (step.result.clone(), step.effect.next_mover(mover), lead + step.effect.for_left(mover))
}

/// The moves of a turn, or else who has won.
fn prospect((term, mover, lead): &Turn, budget: &Budget) -> Result<Vec<Move>, Winner> {
    let moves = term.moves(*mover, budget).unwrap();
    match term.ending(*mover, budget).unwrap() {
        Some(winner) => Err(winner),
        None => Ok(moves).and_then(|moves| match moves[..] {
            [] if *lead != 0 || term.play() == Play::Scoring => {
                Err(Winner::by_sign(lead + term.score(*mover, budget).unwrap()))
            }
            [] => Err(mover.other().into()),
            _ => Ok(moves),
        }),
    }
}

/// Who wins each turn that can follow from one. Endless play is a draw.
fn winners(start: &Turn, budget: &Budget) -> HashMap<Turn, Winner> {
    let mut winners = HashMap::from([(start.clone(), Winner::Draw)]);
    let mut open = vec![start.clone()];
    let mut listed = Vec::new();
    while let Some(turn) = open.pop() {
        match prospect(&turn, budget) {
            Err(winner) => drop(winners.insert(turn, winner)),
            Ok(moves) => {
                let options: Vec<Turn> = moves.iter().map(|step| after(&turn, step)).collect();
                for option in &options {
                    if !winners.contains_key(option) {
                        winners.insert(option.clone(), Winner::Draw);
                        open.push(option.clone());
                    }
                }
                listed.push((turn, options));
            }
        }
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (turn, options) in listed.iter().rev() {
            let [own, other] = [turn.1, turn.1.other()].map(Winner::from);
            let winner = match options.iter().map(|option| winners[option]) {
                results if results.clone().any(|winner| winner == own) => own,
                mut results => {
                    if results.all(|winner| winner == other) {
                        other
                    } else {
                        Winner::Draw
                    }
                }
            };
            has_changed |= winners.insert(turn.clone(), winner) != Some(winner);
        }
    }
    winners
}

/// The rules of a token on a random digraph, and a game that is made of it.
fn random_game(dice: &mut Rng) -> (String, String) {
    let kind = dice.usize(..7);
    let has_scores = kind == 0;
    let has_cycles = !has_scores && dice.bool();
    let mut lines = Vec::new();
    let players: &[&str] = if dice.u8(..4) == 0 { &["move"] } else { &["left", "right"] };
    for player in players {
        for _ in 0..dice.usize(8..16) {
            let from = dice.usize(1..9);
            let to = dice.usize(..if has_cycles { 9 } else { from });
            let result = match dice.u8(..12) {
                0 if !has_scores => "0".into(),
                1 if !has_cycles && kind != 1 && to > 0 => {
                    format!("G({to}) + G({})", dice.usize(..to))
                }
                _ => format!("G({to})"),
            };
            let gain =
                if has_scores { format!(" gain {}", dice.i32(-2..4)) } else { String::new() };
            let again = if kind <= 2 && dice.u8(..4) == 0 { " again" } else { "" };
            lines.push(format!("{player} if n == {from} -> {result}{gain}{again}"));
        }
    }
    let [a, b] = [dice.usize(5..9), dice.usize(2..7)];
    let game = match kind {
        0 => {
            lines.push("score n % 3".into());
            format!("G({a}) - G({b})")
        }
        1 => {
            let endings = ["draw", "left wins", "next wins"];
            lines.extend(endings.map(|ending| format!("{ending} if n == {}", dice.usize(..5))));
            format!("G({a})")
        }
        2 => format!("G({a}) + G({b})"),
        3 => format!("misere_play(G({a}) + G({b}))"),
        4 => format!("G({a}) - G({b}) + {{1 | *}}"),
        5 => format!("selective(G({a}), G({b}))"),
        _ => format!("2 * G({b})"),
    };
    (format!("game G(n) {{\n{}\n}}", lines.join("\n")), game)
}

#[test]
fn every_proof_is_true_and_its_winner_goes_on_to_win() {
    let budget = &Budget::default();
    // The proofs are counted by their winners, to show that the games reach every kind.
    let mut proved = HashMap::<Winner, usize>::new();
    let mut unproved = 0;
    for seed in 0..GAMES {
        let mut dice = Rng::with_seed(seed);
        let (rules, game) = random_game(&mut dice);
        let mut session = Session::new();
        session.run(&rules).unwrap_or_else(|error| panic!("{error}\n{rules}"));
        let start = session.evaluate(&Source::new("game", &game), &[], &mut Vec::new()).unwrap();
        let mut turn = (start.0.game().clone(), Player::Left.swapped_if(dice.bool()), 0);
        let without = if seed % 4 == 0 { Shortcut::Packing } else { Shortcut::Native };
        on_large_stack(|| {
            let winners = winners(&turn, budget);
            let mut search = Deliberation::new(budget.clone(), Shortcuts::ALL.without(without));
            let mut promised = None;
            for _ in 0..100 {
                let context = || format!("seed {seed}: {turn:?}\n{rules}");
                let moves = match prospect(&turn, budget) {
                    Ok(moves) => moves,
                    Err(winner) => return assert!(promised.is_none_or(|own| own == winner)),
                };
                search.begin(&turn.0, turn.1, turn.2, &moves);
                budget.within(TICKS, || search.search()).unwrap();
                let best = after(&turn, &moves[search.survey().ranking[0]]);
                let Some(winner) = search.survey().proved else {
                    unproved += 1;
                    if promised.is_none() {
                        return;
                    }
                    turn = best;
                    continue;
                };
                *proved.entry(winner).or_default() += 1;
                assert_eq!((winners[&turn], winners[&best]), (winner, winner), "{}", context());
                // The winner follows the search, and the loser moves at random.
                promised = promised.or(winner.player().map(Winner::from));
                let is_losing = winner == turn.1.other().into();
                turn =
                    if is_losing { after(&turn, &moves[dice.usize(..moves.len())]) } else { best };
            }
            assert_eq!(promised, None, "seed {seed}: the winner went round\n{rules}");
        });
    }
    assert!(Winner::ALL.iter().all(|winner| proved[winner] >= 20) && unproved >= 10, "{proved:?}");
}
