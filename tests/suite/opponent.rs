//! The opponent that replies within a time. Its clock here counts how often it is read, so these
//! tests do not depend on the speed of the machine. Its proofs are tested beside its code.

use crate::support::{answers, answers_with, assert_mentions};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use upstar::{Assessment, ErrorKind, Host, Match, Player, Session, Settings, Source};

/// Each reading of this clock is a millisecond later. The engine reads it once in 2,048 ticks.
#[derive(Default)]
struct Clock {
    milliseconds: AtomicU64,
    /// The work is interrupted from this time on, unless it is 0.
    interruption: AtomicU64,
}

impl Host for Clock {
    fn now(&self) -> Duration {
        Duration::from_millis(self.milliseconds.fetch_add(1, Relaxed))
    }

    fn is_interrupted(&self) -> bool {
        (1..=self.milliseconds.load(Relaxed)).contains(&self.interruption.load(Relaxed))
    }
}

const TIME: Duration = Duration::from_millis(400);

const AMAZONS: &str = r#"Amazons(".o..o.|......|......|......|......|.x..x.")"#;

fn session_with(rules: &str, settings: Settings) -> (Session, Arc<Clock>) {
    let clock = Arc::new(Clock::default());
    let mut session = Session::with_host(clock.clone(), settings);
    session.run(rules).unwrap();
    (session, clock)
}

fn session(rules: &str) -> (Session, Arc<Clock>) {
    session_with(rules, Settings::default())
}

fn start<'a>(session: &'a mut Session, game: &str) -> Match<'a> {
    session.play(&Source::new("game", game), Player::Left, &mut Vec::new()).unwrap()
}

/// What the engine makes of a game with Left to move, and how long it took.
fn think(rules: &str, game: &str) -> (Assessment, Duration) {
    let (mut session, clock) = session(rules);
    let mut game = start(&mut session, game);
    let before = clock.now();
    let assessment = game.think(TIME).unwrap();
    (assessment, clock.now().saturating_sub(before))
}

/// Plays the engine as Left against random moves, and returns the closing words.
fn against_random(session: &mut Session, game: &str, time: Duration, seed: u64) -> String {
    let mut dice = fastrand::Rng::with_seed(seed);
    let mut game = start(session, game);
    for _ in 0..300 {
        if let Some(words) = game.closing_words().unwrap() {
            return words;
        }
        let step = match game.mover() {
            Player::Left => game.think(time).unwrap().best_move().unwrap().clone(),
            Player::Right => dice.choice(game.moves().unwrap()).unwrap(),
        };
        game.make(&step).unwrap();
    }
    "The game went on.".into()
}

#[test]
fn a_game_too_large_to_solve_gets_a_move_and_an_estimate_in_time() {
    let games = [
        "Hex(grid(7, 7))".into(),
        "ConnectFour(grid(6, 7))".into(),
        format!("{AMAZONS} - Clobber(grid(5, 6, \"xo|ox\")) + 1/2"),
        "misere_play(Cram(grid(9, 9)))".into(),
        "DotsAndBoxes(4, 4)".into(),
        "selective(Domineering(grid(4, 5)), Clobber(grid(3, 4, \"xo|ox\")))".into(),
    ];
    for game in games {
        let (assessment, time) = think("", &game);
        assert!(time >= TIME * 9 / 10 && time <= TIME + TIME / 20, "{game} took {time:?}");
        assert!(!assessment.is_solved() && assessment.winner().is_none(), "{game}");
        assert!(assessment.best_move().is_some() && assessment.left_share().is_some(), "{game}");
        assert!(assessment.to_string().starts_with("Not solved; Left wins about "), "{game}");
    }
}

#[test]
fn a_solved_game_is_played_perfectly_and_soon() {
    // Bouton's theorem leaves one winning move: 3 xor 5 is 6.
    let (assessment, time) = think("", "Nim(3) + Nim(5) + Nim(100)");
    assert_eq!(assessment.to_string(), "Left wins with best play");
    assert_eq!((assessment.winner(), assessment.left_share()), (Some(Player::Left), None));
    assert_mentions(&assessment.best_move().unwrap().words(), &["94", "part 3"]);
    assert!(time < TIME / 2, "{time:?}");

    let (assessment, _) = think("", "Nim(2) + Nim(2)");
    assert_eq!(assessment.to_string(), "Right wins with best play");
    let (assessment, _) = think("", "ConnectFour(grid(3, 4))");
    assert_eq!(assessment.to_string(), "It is a draw with best play");
    assert!(assessment.is_solved() && assessment.winner().is_none());
    let (assessment, _) = think("", "Nim(0)");
    assert!(assessment.best_move().is_none() && assessment.winner() == Some(Player::Right));
}

#[test]
fn a_forced_move_is_made_at_once() {
    let (assessment, time) = think("game Wait() { move -> Hex(grid(7, 7)) }", "Wait()");
    assert!(assessment.best_move().is_some() && !assessment.is_solved());
    assert!(time < TIME / 8, "{time:?}");
}

#[test]
fn the_engine_beats_random_play_in_games_of_each_kind() {
    let (mut session, _) = session("");
    let games = [
        "Hex(grid(7, 7))",
        "ConnectFour(grid(6, 7))",
        "Domineering(grid(6, 7)) - Domineering(grid(7, 6)) + *",
        "misere_play(Cram(grid(6, 7)))",
        "DotsAndBoxes(3, 3)",
    ];
    for (seed, game) in (0..).zip(games) {
        let words = against_random(&mut session, game, TIME / 2, seed);
        assert!(words.contains("Left wins") || words.starts_with("Left cannot move, and so wins"));
    }
}

#[test]
fn a_threat_is_blocked_though_the_game_is_not_solved() {
    let board = ".......|.......|.......|.......|x......|xooo..x";
    let (assessment, _) = think("", &format!("ConnectFour(\"{board}\")"));
    assert_mentions(assessment.best_move().unwrap().label(), &["(5, 4)"]);
}

#[test]
fn a_lost_game_is_held_for_as_long_as_it_can_be() {
    // Left loses at once by giving up, and otherwise only after the heaps are empty.
    let rules = "game Hold(a, b, over = false) {
        move give_up if not over -> Hold(a, b, true)
        move for k in 1..a -> Hold(a - k, b, over)
        move for k in 1..b -> Hold(a, b - k, over)
        next wins if over
    }";
    let (assessment, _) = think(rules, "Hold(150, 150)");
    assert_eq!(assessment.winner(), Some(Player::Right));
    assert!(!assessment.best_move().unwrap().label().starts_with("give_up"));
}

#[test]
fn a_winner_makes_progress_where_play_can_go_round() {
    // Waiting keeps Left's win, and the counter makes the game too large to list.
    let rules = "game Dawdle(steps, clock) {
        move wait for k in 1..3 -> Dawdle(steps, (clock * 7 + k) % 1000000007)
        left step -> Dawdle(steps - 1, clock)
        left wins if steps == 0
    }";
    let (mut session, _) = session(rules);
    assert_eq!(against_random(&mut session, "Dawdle(6, 1)", TIME, 0), "Left wins.");
}

#[test]
fn a_score_counts_the_points_so_far() {
    let (mut session, _) = session("");
    // Taking the 7 leaves Right the 8, and Left the 15, so the players end with 22 and 11.
    let mut game = start(&mut session, "Coins([8, 15, 3, 7])");
    let assessment = game.think(TIME).unwrap();
    assert_eq!(assessment.to_string(), "Left wins by 11 with best play");
    game.make(assessment.best_move().unwrap()).unwrap();
    assert_eq!(game.think(TIME).unwrap().to_string(), "Left wins by 11 with best play");
    let why = game.explain().unwrap().to_string();
    assert_mentions(&why, &["With Right to move", "Left wins", "are 7 so far, and come to 11"]);
    assert_mentions(why.lines().last().unwrap(), &[" 11"]);

    let mut game = start(&mut session, "Nim(3) + Nim(5)");
    assert_eq!(game.explain().unwrap().to_string().trim_end(), answers("why(Nim(3) + Nim(5))"));
}

#[test]
fn good_moves_come_only_if_they_are_solved_in_time() {
    let (mut session, _) = session("");
    assert!(start(&mut session, "Hex(grid(7, 7))").good_moves_within(TIME).unwrap().is_none());
    let good = start(&mut session, "Nim(3) + Nim(5)").good_moves_within(TIME).unwrap().unwrap();
    assert_eq!(good.len(), 1);
}

#[test]
fn a_limit_leaves_a_game_not_solved_but_a_mistake_is_an_error() {
    let games = [
        ("game G(n) { move for k in 2..3 -> G(n * k) }", "G(1)"),
        ("game G(n) { move for k in 1..3 -> G(n - k) }", "G(5)"),
        ("game G(n) { move for k in 0..2 -> G((n + k) % 5) gain k }", "G(0)"),
    ];
    for (rules, game) in games {
        let (assessment, _) = think(rules, game);
        assert!(!assessment.is_solved() && assessment.best_move().is_some(), "{rules}");
    }

    let rules = "game G(b: grid) {
        move for c in b.find('.') if 1 // (len(b.find('.')) - 30) < 5 -> G(b.put(c, me.pick('x', 'o')))
    }";
    let (mut session, _) = session(rules);
    let error = start(&mut session, "G(grid(7, 7))").think(TIME).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Mistake);
    assert_eq!(error.place().unwrap().1, 2);
}

#[test]
fn the_sessions_own_time_limit_shortens_the_thinking() {
    let mut settings = Settings::default();
    settings.timeout = Some(TIME / 2);
    let (mut session, _) = session_with("", settings);
    assert!(start(&mut session, "Hex(grid(7, 7))").think(TIME).unwrap().left_share().is_some());
}

#[test]
fn thinking_can_be_interrupted() {
    let (mut session, clock) = session("");
    let mut game = start(&mut session, "Hex(grid(7, 7))");
    clock.interruption.store(clock.milliseconds.load(Relaxed) + 300, Relaxed);
    assert_eq!(game.think(TIME).unwrap_err().kind(), ErrorKind::Interrupted);
}

#[test]
fn successive_games_are_not_all_alike() {
    let (mut session, _) = session("");
    let mut opening = || {
        let assessment = start(&mut session, AMAZONS).think(TIME / 2).unwrap();
        assessment.best_move().unwrap().number()
    };
    let first = opening();
    assert!((0..3).any(|_| opening() != first));
}

#[test]
fn the_prompt_says_whether_it_knows_or_estimates() {
    let known = answers(":play Nim(3) + Nim(5) second\ntime 30\ntime soon\nquit");
    assert_mentions(&known, &["Right wins with best play.", "up to 30 s", "positive number"]);
    let script = ":play Hex(grid(9, 9)) second\ntime\nhint\nquit";
    let estimated = answers_with(&["--thinking-time", "0.2"], script);
    assert_mentions(&estimated, &["Right plays", "up to 0.2 s", "The engine would play:"]);
    assert_eq!(estimated.matches("Not solved; ").count(), 2, "{estimated}");
}

#[test]
fn the_one_winning_move_is_found_among_very_many() {
    let (mut session, _) = session("");
    let mut game = start(&mut session, "Nim(20000) + Nim(77)");
    let assessment = game.think(10 * TIME).unwrap();
    game.make(assessment.best_move().unwrap()).unwrap();
    assert_eq!(game.position().to_string(), "Nim(77) + Nim(77)");
}
