//! Seeded random games of two ints, large enough for the methods that need a direct table. Each is
//! compared with a plain array that is filled here.

use crate::support::{
    answers, answers_with, assert_mentions, refusal, rounds, script_with, statistic,
};
use fastrand::Rng;

const SIZE: i64 = 150;

/// Adds `(da, db)` to the position, if that stays in the square and `a + 2 * b` is not `barred`
/// modulo `period`.
#[derive(Clone, Copy)]
struct Step {
    da: i64,
    db: i64,
    period: i64,
    barred: i64,
}

impl Step {
    /// Unless it `may_rise`, it leads to a position that comes earlier in reading order.
    fn random(rng: &mut Rng, may_rise: bool) -> Self {
        let da = rng.i64(-3..=if may_rise { 2 } else { 0 });
        let db = rng.i64(-3..=if may_rise || da < 0 { 2 } else { -1 });
        let period = rng.i64(5..40);
        Self { da, db, period, barred: rng.i64(0..period) }
    }

    fn line(self, keyword: &str) -> String {
        let Self { da, db, period, barred } = self;
        format!(
            "  {keyword} if 0 <= a + {da} and a + {da} < {SIZE} and 0 <= b + {db} and b + {db} < {SIZE} \
            and (a + 2 * b) % {period} != {barred} -> G(a + {da}, b + {db})\n"
        )
    }

    /// The index of the position that it leads to.
    fn from(self, index: usize) -> Option<usize> {
        let a = index as i64 / SIZE;
        let b = index as i64 % SIZE;
        let is_inside = [a + self.da, b + self.db].iter().all(|int| (0..SIZE).contains(int));
        (is_inside && (a + 2 * b) % self.period != self.barred)
            .then_some(((a + self.da) * SIZE + b + self.db) as usize)
    }
}

/// A partizan game. It is drawn where `a * b` is 7 modulo `draw_period`, if there is one.
struct Partizan {
    steps: [Vec<Step>; 2],
    draw_period: Option<i64>,
}

impl Partizan {
    fn random(rng: &mut Rng, may_rise: bool) -> Self {
        let steps = [(); 2].map(|()| (0..3).map(|_| Step::random(rng, may_rise)).collect());
        Self { steps, draw_period: rng.bool().then(|| rng.i64(90..200)) }
    }

    fn rules(&self) -> String {
        let mut lines = String::new();
        for (steps, keyword) in self.steps.iter().zip(["left", "right"]) {
            lines.extend(steps.iter().map(|step| step.line(keyword)));
        }
        lines.extend(self.draw_period.map(|period| format!("  draw if a * b % {period} == 7\n")));
        format!("game G(a, b) {{\n{lines}}}\n")
    }

    /// The winner of each position with Left to move, by passes until nothing changes.
    fn winners(&self) -> Vec<&'static str> {
        let count = (SIZE * SIZE) as usize;
        let is_drawn = |index: usize| {
            let product = index as i64 / SIZE * (index as i64 % SIZE);
            self.draw_period.is_some_and(|period| product % period == 7)
        };
        let mut wins: Vec<[Option<bool>; 2]> = vec![[None; 2]; count];
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for index in (0..count).filter(|&index| !is_drawn(index)) {
                for mover in 0..2 {
                    let options = self.steps[mover].iter().filter_map(|step| step.from(index));
                    let mut replies = options.map(|option| wins[option][1 - mover]);
                    let verdict = if replies.clone().any(|reply| reply == Some(false)) {
                        Some(true)
                    } else {
                        replies.all(|reply| reply == Some(true)).then_some(false)
                    };
                    has_changed |= std::mem::replace(&mut wins[index][mover], verdict) != verdict;
                }
            }
        }
        let name = |wins: bool| if wins { "Left" } else { "Right" };
        wins.iter().map(|both| both[0].map_or("Draw", name)).collect()
    }
}

/// The entries of the list that a question gives on every position of the square, in reading order.
fn on_every_position(rules: &str, question: &str) -> Vec<String> {
    let last = SIZE - 1;
    let list = answers(&format!("{rules}[{question} for a in 0..{last} for b in 0..{last}]"));
    list.trim_matches(['[', ']']).split(',').map(|entry| entry.trim().to_owned()).collect()
}

#[test]
fn many_questions_of_who_wins_agree_with_an_array() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..rounds(6) {
        let game = Partizan::random(rng, false);
        let found = on_every_position(&game.rules(), "winner(G(a, b), Left)");
        assert!(found == game.winners(), "{}", game.rules());
    }
}

#[test]
fn games_whose_play_goes_round_agree_with_an_array() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..rounds(8) {
        let game = Partizan::random(rng, true);
        let winners = game.winners();
        let starts: Vec<usize> = (0..40).map(|_| rng.usize(..winners.len())).collect();
        let size = SIZE as usize;
        let ask = |start: &usize| format!("winner(G({}, {}), Left)\n", start / size, start % size);
        let found = answers(&(game.rules() + &starts.iter().map(ask).collect::<String>()));
        let wanted = starts.iter().map(|&start| winners[start]);
        assert!(found.lines().eq(wanted), "{}", game.rules());
    }
}

#[test]
fn many_nimbers_agree_with_an_array() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..rounds(4) {
        let steps: Vec<Step> = (0..4).map(|_| Step::random(rng, false)).collect();
        let lines: String = steps.iter().map(|step| step.line("move")).collect();
        let rules =
            format!("game G(a, b) {{\n{lines}  move for k in 1..b // 2 -> G(a, b - k)\n}}\n");
        let mut nimbers = Vec::new();
        for index in 0..(SIZE * SIZE) as usize {
            let taken = (1..=index % SIZE as usize / 2).map(|k| index - k);
            let options = steps.iter().filter_map(|step| step.from(index)).chain(taken);
            let values: Vec<usize> = options.map(|option| nimbers[option]).collect();
            nimbers.push((0..=values.len()).find(|value| !values.contains(value)).unwrap());
        }
        let wanted: Vec<String> = nimbers.iter().map(usize::to_string).collect();
        assert!(on_every_position(&rules, "grundy(G(a, b))") == wanted, "{rules}");
        let last = SIZE - 1;
        assert_eq!(answers(&format!("{rules}grundy(G({last}, {last}))")), wanted[wanted.len() - 1]);
    }
}

/// Fields that no move changes, tuples, bools, negative ints, sums, and each kind of question.
const SITES: &str = "game P(a, b, most) {
  require a >= 0
  left  for k in 1..min(a, most) -> with(a = a - k)
  right for k in 1..min(b, most + 1) if k != 2 -> with(b = b - k)
  right if a > 1 and b > 0 -> with(a = a - 2, b = b - 1)
}
game T(heaps: (int, int), may_pass: bool, steps: list<int>) {
  move let (a, b) = heaps for k in steps if k <= a -> T((a - k, b), may_pass, steps)
  move let (a, b) = heaps for k in 1..b // 3 -> T((a, b - k), may_pass, steps)
  move if may_pass -> T(heaps, false, steps)
}
game S(a, b) {
  move for k in 1..3 if a - k >= -40 -> S(a - k, b)
  move for k in 1..3 if b - k >= -40 -> S(a, b - k)
  move if min(a, b) > -40 -> S(a - 1, b - 1)
}
[outcome(P(a, b, most)) for most in 2..3 for a in 0..120 for b in 0..120]
[winner(P(b, a, 4), p) for a in 0..120 for b in 0..120 for p in [Right, Left]]
[grundy(T((a, b), p, [1, 4, 5])) for a in 0..100 for b in 0..100 for p in [true, false]]
[(misere(S(a, b)), outcome(S(b, a)), grundy(S(a, b))) for a in -40..100 for b in -40..100]
[outcome(Beads(n)) for n in 0..40000]";

#[test]
fn the_short_way_gives_the_answers_of_the_race() {
    assert!(answers(SITES) == answers_with(&["--without", "short-way"], SITES));
}

/// The keys have room for the last position, so only the `require` line can refuse it.
#[test]
fn a_site_that_is_known_still_tests_requirements() {
    let script = "game G(n) {
          require n % 2 == 0
          left if n > 1 -> G(n - 2)
          right if n > 3 -> G(n - 4)
        }
        sum(1 for k in 0..60001 let n = 2 * k - k // 60001 * 777 if winner(G(n), Left) == Left)";
    assert_mentions(&refusal(2, script), &["n % 2 == 0"]);
}

/// A grid needs two cops. An analysis that stored each move would
/// not fit in this memory.
#[test]
fn a_large_pursuit_is_solved_in_little_memory() {
    let script = "def steps(g: graph, u) = g.neighbours(u) + {u}
        game Two(g: graph, a, b, robber) {
          left  for x in steps(g, a) for y in steps(g, b) -> with(a = x, b = y)
          right for z in steps(g, robber) -> with(robber = z)
          left wins if robber == a or robber == b
        }
        game One(g: graph, a, robber) {
          left  for x in steps(g, a) -> with(a = x)
          right for z in steps(g, robber) -> with(robber = z)
          left wins if robber == a
        }
        (winner(Two(lattice(10, 10), 0, 0, 99), Left), winner(One(lattice(20, 20), 0, 399), Left))";
    let limits = ["--threads", "1", "--max-memory", "40M"];
    assert_eq!(answers_with(&limits, script), "(Left, Draw)");
    let run = script_with(&[&limits[..], &["--without", "shift-graph"]].concat(), script);
    assert_mentions(&run.stderr, &["the memory limit was reached"]);
}

/// The line of play is thinned several times on its way down.
#[test]
fn a_line_of_three_million_heaps_has_the_published_value() {
    assert_eq!(answers("grundy(Beads(3000001))"), "2");
}

#[test]
fn divisors_from_a_table_are_those_of_trial_division() {
    let rules = "game G(n) { move for d in divisors(n) if d < n and d % 5 != 2 -> G(n - d) }\n";
    let mut nimbers = vec![0];
    for n in 1..=20_000 {
        let divisors = (1..=n / 2).filter(|d| n % d == 0 && d % 5 != 2);
        let values: Vec<usize> = divisors.map(|d| nimbers[n - d]).collect();
        nimbers.push((0..=values.len()).find(|value| !values.contains(value)).unwrap());
    }
    let wanted: usize = nimbers.iter().enumerate().map(|(n, nimber)| n * nimber).sum();
    let found = answers(&format!("{rules}sum(n * grundy(G(n)) for n in 1..20000)"));
    assert_eq!(found, wanted.to_string());
}

#[test]
fn a_small_question_about_a_position_in_which_play_has_ended() {
    let script = "game G(a, b) {
      move for k in 1..min(a, 9) -> G(a - k, b)
      move for k in 1..min(b, 10) -> G(a, b - k)
      previous wins if a == 0
    }
    outcome(G(200, 200))
    count([outcome(G(0, b)) for b in 0..200], P)";
    let found = answers_with(&["--without", "warm-up"], script);
    assert_eq!(found.lines().last(), Some("201"));
}

#[test]
fn questions_about_one_loopy_game_list_each_position_about_once() {
    let script = "game Loop(a, b) {
      move if a > 0 -> Loop(a - 1, b)
      move if b > 1 -> Loop(a, b - 2)
      move if a > 2 and a % 3 == 0 -> Loop(b, a)
    }
    [outcome(Loop(a, 300)) for a in 200..300]";
    let run = script_with(&["--stats", "--threads", "1"], script);
    assert_eq!(run.stdout, script_with(&["--without", "packing"], script).stdout);
    assert!(statistic(&run, "positions") < 10 * 301 * 301, "{}", run.stderr);
}
