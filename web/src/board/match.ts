// The match on the board: its position and its moves, and what a person can do to them.
import { batch, computed, effect, untracked } from "@preact/signals";
import { type Client, type Options, workers } from "../engine/client.ts";
import { faultOf, ignoreFailure } from "../engine/faults.ts";
import type { Board, Edit, MatchSoFar, Player, PlayWant } from "../engine/protocol.ts";
import type { KeptMatch } from "../keeping/storage.ts";
import { basisOf } from "../program/basis.ts";
import {
  drawn,
  earlierMatches,
  edits,
  isEditingBoard,
  isPaused,
  match,
  type Match,
  pane,
  program,
  type Program,
  rules,
  seats,
} from "../state.ts";

/** A comment that names the position for the board. */
const PLAY_LINE = /^# *Play: *(\S.*)$/m;

/** The number of edits when the work was opened. A `program` that is older belongs to the work before. */
let openedAt = 0;

export const rulesOfMatch = computed(() => match.value.earlierRules ?? rules.value);
const basis = computed(() => basisOf(match.value.position, rulesOfMatch.value));

/** The match as it stands under its rules. If those have changed, its moves do not count. */
export const soFar = computed((): MatchSoFar => {
  const { position, first, moves, basis: madeUnder } = match.value;
  return { position, first, moves: (madeUnder ?? basis.value) === basis.value ? moves : [] };
});

/** It changes exactly when the turn does. It is empty if there is nothing to play yet. */
export const turn = computed(() => {
  const isReady = program.value.version > openedAt && soFar.value.position.trim() !== "";
  return isReady ? JSON.stringify([soFar.value, basis.value]) : "";
});

/** The board of the present turn, once it has been drawn. */
export const board = computed(() => {
  const { turn: drawnTurn, board, fault } = drawn.value;
  return drawnTurn === turn.value && !fault ? board : undefined;
});

/** Who is to move, if the game goes on and the board is not being edited. */
export const seatToMove = computed(() =>
  board.value && !board.value.end && !isEditingBoard.value ? seats.value[board.value.mover] : undefined,
);

/**
 * The match to store with saved work and in a link. There is none if the program alone gives the same board, or
 * if the match is under earlier rules, since those rules are not stored.
 */
export const matchToKeep = computed((): KeptMatch | undefined => {
  const { isChosen, earlierRules } = match.value;
  const { moves, first } = soFar.value;
  const isWorthKeeping = !earlierRules && (isChosen || moves.length > 0 || first === "Right");
  return isWorthKeeping ? { ...soFar.value, isChosen } : undefined;
});

export const canUndo = computed(() => soFar.value.moves.length > 0 || earlierMatches.value.length > 0);

export function askOfTurn<T>(
  worker: Client,
  want: PlayWant,
  options: Options = {},
  game = soFar.peek(),
): Promise<T> {
  return worker.request<T>({ op: "play", rules: rulesOfMatch.peek().text, game, want }, options);
}

/** Runs work whenever a signal that `watch` reads has changed, and stops the work that came before. */
export function whenever(watch: () => unknown, work: (signal: AbortSignal) => Promise<void> | void): void {
  effect(() => {
    watch();
    const stopper = new AbortController();
    untracked(() => void work(stopper.signal));
    return () => stopper.abort();
  });
}

/** Puts another match on the board. Undo goes back to the present one, if the user had done anything to it. */
function replace(next: Match): void {
  const old = match.peek();
  batch(() => {
    if (old.isChosen || next.isChosen || old.moves.length > 0)
      earlierMatches.value = [...earlierMatches.peek(), old];
    match.value = next;
  });
}

/** Forgets the match, for when other work is opened. That may bring a match of its own. */
export function startAfresh(kept?: KeptMatch): void {
  openedAt = edits.length;
  match.value = { position: "", first: "Left", moves: [], isChosen: false, ...kept };
  earlierMatches.value = [];
  drawn.value = {};
  isEditingBoard.value = false;
  isPaused.value = false;
}

/** Starts from a position that the user chose. Without one, the board follows the program again. */
export function playPosition(position: string, earlierRules?: Program): void {
  replace({ position, first: match.peek().first, moves: [], earlierRules, isChosen: position.trim() !== "" });
  pane.value = "play";
}

export function restart(first: Player = match.peek().first): void {
  replace({ ...match.peek(), first, moves: [] });
}

export function applyEdit({ position }: Edit): void {
  const first = board.peek()?.mover ?? match.peek().first;
  replace({ ...match.peek(), position, first, moves: [], isChosen: true });
}

export function makeMove(number: number): void {
  match.value = { ...match.peek(), moves: [...soFar.peek().moves, number], basis: basis.peek() };
}

/** Takes back the last move of a person, with the replies to it. Before any, it goes back to the match before. */
export function undo(): void {
  const { moves } = soFar.peek();
  const movers = drawn.peek().board?.history.map(([player]) => player) ?? [];
  const isPersons = (_: number, index: number): boolean =>
    seats.peek()[movers[index] ?? drawn.peek().board?.mover ?? "Left"] === "person";
  const own = moves.findLastIndex(isPersons);
  const earlier = earlierMatches.peek().at(-1);
  batch(() => {
    if (own < 0 && moves.length > 0) isPaused.value = true;
    if (moves.length > 0) {
      match.value = { ...match.peek(), moves: moves.slice(0, own) };
    } else if (earlier) {
      earlierMatches.value = earlierMatches.peek().slice(0, -1);
      match.value = earlier;
    }
  });
}

async function draw(signal: AbortSignal): Promise<void> {
  const key = turn.peek();
  if (key === "") return void (drawn.value = {});
  try {
    const latest = await askOfTurn<Board>(workers.board, "board", { signal });
    batch(() => {
      drawn.value = { turn: key, board: latest };
      // The moves of a link or of saved work were made under the rules that came with it.
      if (match.peek().basis === undefined) match.value = { ...match.peek(), basis: basis.peek() };
    });
  } catch (error) {
    const fault = faultOf(error);
    if (fault) drawn.value = { turn: key, board: drawn.peek().board, fault };
  }
}

/** The questions that may be about a position. An expression names just one, so it comes before the others. */
const questions = computed(() => {
  const sound = program.value.statements.filter(({ fault }) => !fault);
  const ofKind = (wanted: string): string[] =>
    sound.filter(({ kind }) => kind === wanted).map(({ code }) => code);
  return [...ofKind("expression"), ...ofKind("cases")];
});

/** All that the position depends on while it follows the program. It is empty while it does not. */
const opening = computed(() => {
  const { text, version } = program.value;
  if (match.value.isChosen || version <= openedAt) return "";
  const hasPosition = match.value.position !== "";
  return JSON.stringify([PLAY_LINE.exec(text)?.[1], questions.value, rules.value.version, hasPosition]);
});

async function followProgram(signal: AbortSignal): Promise<void> {
  const { text, statements } = program.peek();
  const hasMistake = statements.some(({ fault }) => fault);
  // A mistake is most often a line that is half typed, and must not end a match that is under way.
  if (opening.peek() === "" || (hasMistake && match.peek().moves.length > 0)) return;
  const request = { op: "opening", rules: rules.peek().text, questions: questions.peek() } as const;
  const position =
    PLAY_LINE.exec(text)?.[1]?.trim() ??
    (await workers.board.request<string | null>(request, { signal }).catch(ignoreFailure));
  if (signal.aborted || (!position && hasMistake) || (position ?? "") === match.peek().position) return;
  replace({ position: position ?? "", first: match.peek().first, moves: [], isChosen: false });
}

export function startDrawing(): void {
  whenever(() => turn.value, draw);
  whenever(() => opening.value, followProgram);
}
