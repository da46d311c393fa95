// What the engine does during a match: its replies, the verdict, hints and explanations.
//
// The verdict has a worker of its own, so play never waits for it.
import { computed, signal } from "@preact/signals";
import { workers } from "../engine/client.ts";
import { faultOf } from "../engine/faults.ts";
import type { Event } from "../engine/instance.ts";
import type { Assessment, Player } from "../engine/protocol.ts";
import {
  drawn,
  explanation,
  goodMoves,
  hint,
  isEditingBoard,
  isPaused,
  secondsToThink,
  showsGoodMoves,
  verdict,
} from "../state.ts";
import { askOfTurn, board, makeMove, rulesOfMatch, seatToMove, soFar, whenever } from "./match.ts";

/** The engine waits at least this long to reply, so that the move before it can be seen. */
const MILLISECONDS_TO_REPLY = 400;

/** The verdict is tried for each of these times in turn, until the position is solved. */
const MILLISECONDS_TO_JUDGE = [150, 600, 2500];
const MILLISECONDS_TO_JUDGE_LONGER = [20_000];

/** The time for finding all the winning moves, or the value of a board that is being edited. */
const MILLISECONDS_FOR_EXTRAS = 5000;

/** The board for which the user has asked for each kind of work. A new turn has another board, which ends it. */
const wantsLongerVerdict = signal<unknown>();
const wantsHint = signal<unknown>();
const wantsExplanation = signal<unknown>();

export const isSolved = (assessment: Assessment): boolean => assessment.isSolved;
export const isEngineThinking = computed(() => seatToMove.value === "engine" && !isPaused.value);

export const judgeLonger = (): void => void (wantsLongerVerdict.value = board.peek());
export const askForHint = (): void => void (wantsHint.value = board.peek());
export const explain = (): void => void (wantsExplanation.value = board.peek());
export const closeExplanation = (): void => void (wantsExplanation.value = undefined);

/** A fault of the rules that thinking has met. It is shown in the place of the board's own. */
function showFault(error: unknown): void {
  const fault = faultOf(error);
  if (fault) drawn.value = { ...drawn.peek(), fault };
}

function think(signal: AbortSignal): Promise<Assessment> {
  return askOfTurn(workers.opponent, { think: Math.round(secondsToThink.peek() * 1000) }, { signal });
}

async function reply(signal: AbortSignal): Promise<void> {
  if (!isEngineThinking.peek()) return;
  const pause = new Promise((resolve) => setTimeout(resolve, MILLISECONDS_TO_REPLY));
  const { best } = await think(signal);
  await pause;
  if (!signal.aborted && best !== null) makeMove(best);
}

/** The value of the position, if it has a short one that is quickly found. */
async function valueOfBoard(signal: AbortSignal): Promise<string | undefined> {
  let value: string | undefined;
  const hear = (event: Event): unknown => "answer" in event && (value = event.answer.brief ?? undefined);
  const input = `value(${board.peek()?.position}\n)`;
  const inTime = AbortSignal.any([signal, AbortSignal.timeout(MILLISECONDS_FOR_EXTRAS)]);
  // A game with endings or points has no value.
  await workers.judge
    .request(
      { op: "ask", rules: rulesOfMatch.peek().text, input, role: "statement" },
      { signal: inTime, hear },
    )
    .catch(faultOf);
  return value;
}

async function judge(signal: AbortSignal): Promise<void> {
  const game = soFar.peek();
  const isLonger = board.peek() !== undefined && wantsLongerVerdict.peek() === board.peek();
  const shown = verdict.peek();
  verdict.value = isLonger && shown ? { ...shown, isFinal: false } : undefined;
  if (!board.peek() || (board.peek()?.end && game.moves.length > 0)) return;
  const times = isLonger ? MILLISECONDS_TO_JUDGE_LONGER : MILLISECONDS_TO_JUDGE;
  try {
    for (const think of times) {
      const assess = (first: Player): Promise<Assessment> =>
        askOfTurn(workers.judge, { think }, { signal }, { ...game, first });
      const found =
        game.moves.length > 0
          ? { turn: await assess(game.first) }
          : { starts: { Left: await assess("Left"), Right: await assess("Right") } };
      const isKnown = (found.turn ? [found.turn] : Object.values(found.starts)).every(isSolved);
      const latest = { ...found, isFinal: isKnown || think === times.at(-1) };
      // The first try is so brief that its estimate would be mostly noise.
      if (isKnown || think !== MILLISECONDS_TO_JUDGE[0]) verdict.value = latest;
      if (!isKnown) continue;
      const value = isEditingBoard.peek() ? await valueOfBoard(signal) : undefined;
      if (!signal.aborted) verdict.value = { ...latest, value };
      return;
    }
  } catch (error) {
    const fault = faultOf(error);
    if (fault) verdict.value = { fault, isFinal: true };
  }
}

async function findHint(signal: AbortSignal): Promise<void> {
  const isWanted = seatToMove.peek() === "person" && wantsHint.peek() === board.peek();
  hint.value = isWanted ? "thinking" : undefined;
  if (isWanted) hint.value = await think(signal);
}

async function findGoodMoves(signal: AbortSignal): Promise<void> {
  goodMoves.value = undefined;
  if (!showsGoodMoves.peek() || seatToMove.peek() !== "person") return;
  const want = { goodMoves: MILLISECONDS_FOR_EXTRAS };
  const numbers = await askOfTurn<number[] | null>(workers.opponent, want, { signal });
  goodMoves.value = numbers ? new Set(numbers) : "unknown";
}

async function findExplanation(signal: AbortSignal): Promise<void> {
  const isWanted = board.peek() !== undefined && wantsExplanation.peek() === board.peek();
  explanation.value = isWanted ? {} : undefined;
  if (!isWanted) return;
  const hear = (event: Event): unknown => "answer" in event && (explanation.value = { answer: event.answer });
  await askOfTurn(workers.judge, "explain", { signal, hear }).catch((error: unknown) => {
    const fault = faultOf(error);
    if (fault) explanation.value = { fault };
  });
}

export function startThinking(): void {
  whenever(
    () => [board.value, isEngineThinking.value],
    (signal) => reply(signal).catch(showFault),
  );
  whenever(
    () => [board.value, seatToMove.value, wantsHint.value],
    (signal) => findHint(signal).catch(showFault),
  );
  whenever(
    () => [board.value, seatToMove.value, showsGoodMoves.value],
    (signal) => findGoodMoves(signal).catch(showFault),
  );
  whenever(() => [board.value, wantsLongerVerdict.value, isEditingBoard.value], judge);
  whenever(() => [board.value, wantsExplanation.value], findExplanation);
}
