//! Compares the builder's code with plain Rust arithmetic, and machine code with the interpreter.

use super::Operation::{self, *};
use super::{Bits, CodeBuilder, EXACT_ROOTS, Interpreter, Word, WordCode};
use crate::engine::game::packing::{BAILED_OUT, DONE};
use fastrand::Rng;

const OPERATIONS: [Operation; 20] = [
    Add,
    Subtract,
    Multiply,
    CheckedAdd,
    CheckedSubtract,
    CheckedMultiply,
    Divide,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Equal,
    Less,
    UnsignedLess,
    Min,
    Max,
    TrailingZeros,
    PopCount,
    Isqrt,
];

/// What an operation should give, worked out in 128 bits. `None` is an overflow.
fn expected(operation: Operation, a: i64, b: i64) -> Option<i64> {
    let [x, y] = [a, b].map(i128::from);
    let unsigned = |word: i128| word.rem_euclid(1 << 64);
    let wide = match operation {
        Add | CheckedAdd => x + y,
        Subtract | CheckedSubtract => x - y,
        Multiply | CheckedMultiply => x * y,
        Divide => x / y,
        And => x & y,
        Or => x | y,
        Xor => x ^ y,
        ShiftLeft => x * (1 << y.rem_euclid(64)),
        ShiftRight => unsigned(x) / (1 << y.rem_euclid(64)),
        Equal => (x == y).into(),
        Less => (x < y).into(),
        UnsignedLess => (unsigned(x) < unsigned(y)).into(),
        Min => x.min(y),
        Max => x.max(y),
        TrailingZeros => (0..64).find(|bit| x >> bit & 1 == 1).unwrap_or(64),
        PopCount => (0..64).map(|bit| x >> bit & 1).sum(),
        Isqrt => x.isqrt(),
    };
    match operation {
        CheckedAdd | CheckedSubtract | CheckedMultiply => wide.try_into().ok(),
        _ => Some(wide as i64),
    }
}

/// A number that is often small, or next to a power of two.
fn awkward(rng: &mut Rng) -> i64 {
    let near = match rng.u8(..4) {
        0 => 0,
        1 => rng.i64(0..70),
        2 => 1 << rng.u32(..64),
        _ => (1i64 << rng.u32(..64)).wrapping_neg(),
    };
    near.wrapping_add(rng.i64(-1..=1))
}

/// A random value from `least` to `most`, and a word that stands for it. The word is either that
/// constant, or the input `index` with random bounds that contain the value.
fn bounded_input(
    code: &mut CodeBuilder,
    index: usize,
    [least, most]: [i64; 2],
    rng: &mut Rng,
) -> (i64, Word) {
    let mut three = [(); 3].map(|()| awkward(rng).clamp(least, most));
    three.sort_unstable();
    let value = three[rng.usize(..3)];
    let word = if rng.u8(..4) == 0 {
        Word::of(value)
    } else {
        code.input(index).within(three[0], three[2])
    };
    (value, word)
}

/// Ends a program by writing some words, and interprets it. `None` means that it bailed out.
fn output(mut code: CodeBuilder, words: &[Word], input: &[i64]) -> Option<Vec<i64>> {
    code.emit(words);
    code.exit(DONE);
    let input: Vec<u64> = input.iter().map(|&word| word as u64).collect();
    let mut out = vec![0; words.len()];
    let report = Interpreter::new(&code.finish()).run(&input, &[], &mut out);
    (report.status != BAILED_OUT).then(|| out.into_iter().map(|word| word as i64).collect())
}

#[test]
fn folding_and_bounds_agree_with_plain_arithmetic() {
    let rng = &mut Rng::with_seed(1);
    for operation in OPERATIONS {
        for _ in 0..1500 {
            let mut code = CodeBuilder::default();
            let any = [i64::MIN, i64::MAX];
            let left_range = if operation == Isqrt { [0, EXACT_ROOTS - 1] } else { any };
            let right_range = if operation == Divide { [1, i64::MAX] } else { any };
            let (a, left) = bounded_input(&mut code, 0, left_range, rng);
            let (b, right) = if operation != Divide && rng.u8(..8) == 0 {
                (a, left)
            } else {
                bounded_input(&mut code, 1, right_range, rng)
            };
            let result = code.compute(operation, left, right);
            let wanted = expected(operation, a, b);
            let case = format!("{operation:?} of {a} in {left:?} and {b} in {right:?}");
            assert!(wanted.is_none_or(|wanted| result.bounds().contains(wanted)), "{case}");
            assert_eq!(output(code, &[result], &[a, b]), wanted.map(|word| vec![word]), "{case}");
        }
    }
}

#[test]
fn a_test_of_a_range_agrees_with_plain_comparisons() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..3000 {
        let mut code = CodeBuilder::default();
        let (value, word) = bounded_input(&mut code, 0, [i64::MIN, i64::MAX], rng);
        let range = awkward(rng)..=awkward(rng);
        let truth = code.lies_within(word, *range.start(), *range.end());
        assert_eq!(output(code, &[truth], &[value]), Some(vec![range.contains(&value).into()]));
    }
}

#[test]
fn a_jump_bounds_a_difference_until_its_label() {
    let mut code = CodeBuilder::default();
    let [a, b, k] = [0, 1, 2].map(|at| code.input(at).within(0, 100));
    let least_of = |code: &mut CodeBuilder, a: Word, b: Word| code.compute(Subtract, a, b).least;
    let smaller = code.compute(Min, a, b);
    let is_past = code.compute(Less, smaller, k);
    let outer = code.jump_target();
    code.jump_if(is_past, outer);
    assert_eq!([least_of(&mut code, a, k), least_of(&mut code, b, k)], [0, 0]);
    assert_eq!([least_of(&mut code, k, a), least_of(&mut code, a, b)], [-100, -100]);

    let is_large = code.compute(Less, 6i64, b);
    let inner = code.jump_target();
    let jump = code.checkpoint();
    code.jump_unless(is_large, inner);
    assert_eq!(least_of(&mut code, b, Word::of(3)), 4);
    assert!(code.if_convert(jump));
    assert_eq!([least_of(&mut code, b, Word::of(3)), least_of(&mut code, a, k)], [-3, 0]);
    code.place(outer);
    assert_eq!(least_of(&mut code, a, k), -100);
}

#[test]
fn masks_of_two_words_agree_with_wide_integers() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..300 {
        let size = rng.usize(65..128);
        let all = (1u128 << size) - 1;
        let mask = rng.u128(..) & rng.u128(..) & all | 1 << rng.usize(..size);
        let distance = rng.i64(-127..128);
        let relation: Vec<_> =
            (0..rng.usize(..200)).map(|_| (rng.usize(..size), rng.usize(..size))).collect();

        let mut code = CodeBuilder::default();
        let bits = Bits { size, words: vec![code.input(0), code.input(1)] };
        let shift = code.input(2);
        let (first, rest) = code.take_first(&bits);
        let masks = [
            rest,
            code.shifted(&bits, shift, size),
            code.prefix(shift, size),
            code.image(&bits, &relation, size),
        ];
        let mut words = vec![first, code.count(&bits)];
        words.extend(masks.into_iter().flat_map(|mask| mask.words));

        let shifted = if distance < 0 { mask >> -distance } else { mask << distance & all };
        let prefix = ((1u128 << distance.max(0)) - 1) & all;
        let image = relation.iter().fold(0, |image, &(from, to)| image | (mask >> from & 1) << to);
        let halves = |wide: u128| [wide as i64, (wide >> 64) as i64];
        let mut wanted = vec![mask.trailing_zeros().into(), mask.count_ones().into()];
        wanted.extend([mask & (mask - 1), shifted, prefix, image].into_iter().flat_map(halves));
        let [low, high] = halves(mask);
        assert_eq!(output(code, &words, &[low, high, distance]), Some(wanted));
    }
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "12 is outside 0..=9")]
fn a_wrong_bound_that_reaches_the_output_is_caught() {
    let mut code = CodeBuilder::default();
    let digit = code.input(0).within(0, 9);
    let half = code.compute(ShiftRight, digit, 2i64).within(0, 3);
    output(code, &[half], &[12]);
}

#[test]
fn a_word_that_is_passed_over_may_be_out_of_bounds() {
    let mut code = CodeBuilder::default();
    let input = code.input(0);
    let is_digit = code.lies_within(input, 0, 9);
    let doubled = code.compute(Multiply, input.within(0, 9), 2i64);
    let result = code.select(is_digit, doubled, Word::of(-1));
    assert_eq!(output(code, &[result], &[12]), Some(vec![-1]));
}

/// A loop that writes the squares below its input.
fn squares() -> WordCode {
    let mut code = CodeBuilder::default();
    code.keeps_comments = true;
    let end = code.input(0);
    // Nothing reads this, so the listing lacks it.
    code.unary(PopCount, end);
    let counter = code.variable(Word::ZERO);
    let labels = code.begin_loop();
    let root = code.get(counter);
    let start = code.checkpoint();
    let square = code.compute(CheckedMultiply, root, root);
    code.comment(start, || "the square".into());
    let is_small = code.compute(Less, square, end);
    code.jump_unless(is_small, labels.exit);
    code.emit(&[square, Word::of(1 << 32)]);
    let next = code.compute(Add, root, 1i64);
    code.set(counter, next);
    code.end_loop(labels);
    code.exit(DONE);
    code.finish()
}

#[test]
fn a_listing_has_one_instruction_on_each_line() {
    let wanted = [
        "    r0 = input 0",
        "    r1 = 0",
        "L0:",
        "    count_iteration",
        "    r2 = r1",
        "    r3 = checked_multiply r2, r2        ; the square",
        "    r4 = less r3, r0",
        "    jump L1 unless r4",
        "    emit r3, 0x100000000",
        "    r5 = add r2, 1",
        "    r1 = r5",
        "    jump L0",
        "L1:",
        "    exit done",
    ];
    assert_eq!(squares().to_string().lines().collect::<Vec<_>>(), wanted);
}

mod machine_code {
    use super::super::machine_code::MachineCode;
    use super::super::webassembly;
    use super::*;
    use crate::engine::game::packing::{FULL, MARKED_WORDS, RunReport};
    use std::sync::atomic::AtomicU16;

    /// A loop of random operations, which uses each kind of instruction.
    fn random_program(rng: &mut Rng, stores_output: bool) -> WordCode {
        let mut code = CodeBuilder::default();
        let mut words = vec![code.input(0), code.input(1), Word::of(awkward(rng))];
        let address = code.reserve(4);
        let counter = code.variable(Word::ZERO);
        let labels = code.begin_loop();
        let round = code.get(counter);
        words.push(round);
        for _ in 0..12 {
            let [a, b, c] = [(); 3].map(|()| words[rng.usize(..words.len())]);
            let index = code.and(a, 3i64);
            words.push(match OPERATIONS.get(rng.usize(..OPERATIONS.len() + 4)) {
                Some(Divide) => {
                    let divisor = code.clamp(b, 1, i64::MAX);
                    code.compute(Divide, a, divisor)
                }
                Some(Isqrt) => {
                    let square = code.clamp(a, 0, EXACT_ROOTS - 1);
                    code.unary(Isqrt, square)
                }
                Some(&operation) => code.compute(operation, a, b),
                None => {
                    code.store(address, index, b);
                    if stores_output {
                        code.store_output(c, a);
                    }
                    let stored = code.load(address, Word::ONE, super::super::WordBounds::ANY);
                    let constant = code.lookup(index, &[7, -2, 5, 0].map(Some));
                    let is_rare = code.compute(Equal, b, -1i64);
                    let place = code.select(is_rare, b, index);
                    let entry = code.load_table(place);
                    let is_odd = code.and(entry, 1i64);
                    let is_small = code.compute(Less, a, c);
                    let is_large = code.not(is_small);
                    let both = code.select(is_large, is_odd, Word::ZERO);
                    let skip = code.jump_target();
                    code.jump_unless(both, skip);
                    code.store(address, Word::ONE, c);
                    code.place(skip);
                    let truth = code.compute(Less, constant, entry);
                    code.select(truth, stored, entry)
                }
            });
        }
        code.emit(&words[4..]);
        let next = code.compute(Add, round, 1i64);
        code.set(counter, next);
        let is_last = code.compute(Equal, next, 3i64);
        code.jump_if(is_last, labels.exit);
        code.end_loop(labels);
        code.exit(DONE);
        code.finish()
    }

    #[test]
    fn machine_code_does_as_the_interpreter_does() {
        let rng = &mut Rng::with_seed(4);
        let table = [3, 0, u16::MAX, 8].map(AtomicU16::new);
        let mut statuses = Vec::new();
        for stores_output in [false, true].repeat(20) {
            let code = random_program(rng, stores_output);
            let Some(compiled) = MachineCode::compile(&code) else { return };
            let mut interpreter = Interpreter::new(&code);
            let mut memory = code.memory.clone();
            for _ in 0..50 {
                let input = [(); 2].map(|()| awkward(rng) as u64);
                let room = if stores_output { MARKED_WORDS } else { rng.usize(20..60) };
                let mut native_out = vec![0; room];
                let mut interpreted_out = native_out.clone();
                let report = compiled.run(&input, &table, &mut native_out, &mut memory);
                assert_eq!(report, interpreter.run(&input, &table, &mut interpreted_out), "{code}");
                assert_eq!(native_out, interpreted_out, "{code}");
                statuses.push(report.status);
            }
        }
        assert!([DONE, FULL, BAILED_OUT].iter().all(|status| statuses.contains(status)));
    }

    /// Runs the WebAssembly of a program once, on two words of input and a table of four entries.
    fn run_as_webassembly(
        code: &WordCode,
        (input, table): ([u64; 2], [u16; 4]),
        out: &mut [u64],
    ) -> RunReport {
        const REPORT: i32 = 32;
        const TABLE: i32 = 64;
        const MEMORY: i32 = 128;
        const OUTPUT: i32 = 1024;
        let engine = wasmi::Engine::default();
        let module = wasmi::Module::new(&engine, webassembly::module(code).unwrap()).unwrap();
        let mut store = wasmi::Store::new(&engine, ());
        let memory = wasmi::Memory::new(&mut store, wasmi::MemoryType::new(9, None)).unwrap();
        let contents: [(i32, Vec<u8>); 3] = [
            (0, input.iter().flat_map(|word| word.to_le_bytes()).collect()),
            (TABLE, table.iter().flat_map(|entry| entry.to_le_bytes()).collect()),
            (MEMORY, code.memory.iter().flat_map(|word| word.to_le_bytes()).collect()),
        ];
        for (address, bytes) in contents {
            memory.write(&mut store, address as usize, &bytes).unwrap();
        }
        let instance = wasmi::Instance::new(&mut store, &module, &[memory.into()]).unwrap();
        let arguments = (0, OUTPUT, OUTPUT + 8 * out.len() as i32, MEMORY, REPORT, TABLE, 4);
        let run = instance.get_typed_func::<_, ()>(&store, "run").unwrap();
        run.call(&mut store, arguments).unwrap();
        let words = memory.data(&store).as_chunks::<8>().0;
        let word = |address: i32, at: usize| u64::from_le_bytes(words[address as usize / 8 + at]);
        out.iter_mut().enumerate().for_each(|(at, own)| *own = word(OUTPUT, at));
        let [status, written, iterations] = [0, 1, 2].map(|at| word(REPORT, at));
        RunReport { status: status as u32, written, iterations, interpreted: 0 }
    }

    #[test]
    fn webassembly_does_as_the_interpreter_does() {
        let rng = &mut Rng::with_seed(5);
        let table = [3, 0, u16::MAX, 8];
        let mut statuses = Vec::new();
        for stores_output in [false, false, false, true].repeat(20) {
            let code = random_program(rng, stores_output);
            for _ in 0..10 {
                let input = [(); 2].map(|()| awkward(rng) as u64);
                let mut out = vec![0; if stores_output { MARKED_WORDS } else { rng.usize(20..60) }];
                let mut interpreted_out = out.clone();
                let report = run_as_webassembly(&code, (input, table), &mut out);
                let mut interpreter = Interpreter::new(&code);
                let wanted =
                    interpreter.run(&input, &table.map(AtomicU16::new), &mut interpreted_out);
                assert!(
                    report == wanted && out == interpreted_out,
                    "{report:?}, {wanted:?}\n{code}"
                );
                statuses.push(report.status);
            }
        }
        assert!([DONE, FULL, BAILED_OUT].iter().all(|status| statuses.contains(status)));
    }

    #[test]
    fn machine_code_refuses_memory_of_another_length() {
        let Some(compiled) = MachineCode::compile(&squares()) else { return };
        let run = |words: usize| {
            let run = || compiled.run(&[10], &[], &mut [0; 8], &mut vec![0; words]).written;
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).ok()
        };
        assert_eq!([run(0), run(1), run(2)], [None, Some(8), None]);
    }
}
