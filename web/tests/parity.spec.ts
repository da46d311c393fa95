// The WebAssembly, where a `usize` has 32 bits, against the command. UPSTAR names another build of that.
import { expect, test } from "@playwright/test";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { served } from "./support.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const UPSTAR = process.env.UPSTAR ?? `${process.env.CARGO_TARGET_DIR ?? `${ROOT}target`}/debug/upstar`;

/** These are about a file and about the limit on nested calls, which differ in a browser. */
const DIFFERENT = /\buse "|graphs\("|nested calls/;

/** A claim that is not provable is checked as far as some ticks reach, which is further with native code. */
const comparable = (lines: unknown) =>
  String(lines).replace(/("status":"not provable".*)/g, (rest) =>
    rest.replace(/(the )?\d+ cases for [^"]*/g, ""),
  );

const inWebAssembly = (name: string, program: string) => served({ op: "json", name, program });

const native = (folder: string, file: string, input = "") =>
  spawnSync(UPSTAR, [file, "--format", "json", "--threads", "1"], {
    cwd: ROOT + folder,
    input,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  }).stdout;

for (const folder of ["examples", "tests/cases", "tests/cases/prove", "tests/mistakes"]) {
  test(`${folder} gives the command's JSON`, async () => {
    test.setTimeout(600_000);
    const files = readdirSync(ROOT + folder).filter((file) => file.endsWith(".cgt"));
    expect(files.length).toBeGreaterThan(3);
    for (const file of files) {
      const [program, expected] = [readFileSync(`${ROOT}${folder}/${file}`, "utf8"), native(folder, file)];
      if (!DIFFERENT.test(program + expected))
        expect.soft(comparable(await inWebAssembly(file, program)), file).toBe(comparable(expected));
    }
  });
}

test("hot rules are compiled by the browser, and give the command's JSON", async () => {
  const questions = {
    reduce: 'grundy(Reduce("abc" * 8))',
    building: "grundy(Building(repeat(0, 5), 41))",
    turncoats: "winner(Turncoats(grid(3, 4)), Left)",
    pouring: "grundy(Pouring(90, 70))",
    kalah: "left_score(Kalah([4, 4, 4, 4], [4, 4, 4, 4]))",
  };
  const { Instance } = WebAssembly;
  let loaded = 0;
  WebAssembly.Instance = class extends Instance {
    constructor(module: WebAssembly.Module, imports?: WebAssembly.Imports) {
      super(module, imports);
      loaded += 1;
    }
  };
  for (const [game, question] of Object.entries(questions)) {
    const before = loaded;
    const program = readFileSync(`${ROOT}benches/games/${game}.cgt`, "utf8") + question;
    expect.soft(await inWebAssembly("stdin", program), game).toBe(native("", "-", program));
    expect.soft(loaded, game).toBeGreaterThan(before);
  }
  WebAssembly.Instance = Instance;
});

test("ints past 32 bits, and seeded play, give the command's JSON", async () => {
  for (const program of [
    "grundy(Kayles(pow(10, 15)))",
    "game G(n) { move if n >= 1 and n <= 4294967294 -> G(n - 1) }; grundy(G(4294967295))",
    "check len(g.vertices) > 0 for g in graphs(4294967298)",
    "check len(g.vertices) > 0 for g in trees(4294967298)",
    "check len(g.vertices) > 0 for g in digraphs(4294967298)",
    'check len(w) < 3 for w in words("ab", 4294967298)',
    '"ab" * 4294967298',
    "hypercube(4294967298)",
    "tree(Nim(2), 4294967296)",
    "playtest(Hex(grid(4, 4)), 4)",
  ]) {
    expect.soft(await inWebAssembly("stdin", program), program).toBe(native("", "-", program));
  }
});
