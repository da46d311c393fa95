// The match in words: who is winning, whose turn it is, and the hint.
import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { FaultView } from "../answers/FaultView.tsx";
import type { Assessment, Board, Player } from "../engine/protocol.ts";
import { drawn, goodMoves, hint, isEditingBoard, isPaused, seats, verdict } from "../state.ts";
import { board, rulesOfMatch, seatToMove, soFar } from "./match.ts";
import { isSolved, judgeLonger } from "./thinking.ts";

/** The outcomes, by the winner if Left starts and the winner if Right does. */
const OUTCOMES: Record<string, [letter: string, words: string]> = {
  "Left Right": ["N", "Whoever starts wins with best play."],
  "Right Left": ["P", "Whoever starts loses against best play."],
  "Left Left": ["L", "Left wins with best play, whoever starts."],
  "Right Right": ["R", "Right wins with best play, whoever starts."],
  "null null": ["D", "It is a draw with best play, whoever starts."],
};

/** Whether an assessment says that every move of the board loses. In a scoring game the margin still matters. */
const isLost = (assessment: Assessment, { mover, standing }: Board): boolean =>
  isSolved(assessment) && standing === null && assessment.winner !== null && assessment.winner !== mover;

export const hintedMove = computed(() => {
  if (typeof hint.value !== "object" || !board.value || isLost(hint.value, board.value)) return undefined;
  const { best } = hint.value;
  return board.value.moves.find(({ number }) => number === best);
});

export function Disc({ player }: { player: Player }): JSX.Element {
  return <span class={`disc ${player}`} aria-hidden="true" />;
}

function Assessed({ assessment, prefix }: { assessment: Assessment; prefix?: string }): JSX.Element {
  const { sentence, leftShare, assumes } = assessment;
  return (
    <span class={assessment.isSolved ? "known" : "estimated"}>
      {prefix && <span class="quiet">{prefix} </span>}
      {sentence.replace(/\.?$/, ".")}
      {assumes && " This rests on an assume line."}
      {leftShare !== null && (
        <span class="share" style={{ "--share": `${leftShare * 100}%` }} aria-hidden="true" />
      )}
    </span>
  );
}

function Starts({ starts }: { starts: Record<Player, Assessment> }): JSX.Element {
  const { Left, Right } = starts;
  const isOutcome = isSolved(Left) && isSolved(Right) && board.value?.standing === null;
  const outcome = isOutcome ? OUTCOMES[`${Left.winner} ${Right.winner}`] : undefined;
  if (outcome) {
    return (
      <span class="known">
        <span class={`outcome ${outcome[0]}`}>{outcome[0]}</span>
        {outcome[1]}
        {(Left.assumes || Right.assumes) && " This rests on an assume line."}
      </span>
    );
  }
  const { first } = soFar.value;
  // Two estimates would crowd the board, and only one of them is about this match.
  const shown: Player[] = isSolved(Left) && isSolved(Right) ? ["Left", "Right"] : [first];
  return (
    <>
      {shown.map((player) => (
        <Assessed
          key={player}
          assessment={starts[player]}
          prefix={shown.length > 1 ? `If ${player} starts:` : undefined}
        />
      ))}
    </>
  );
}

export function Verdict(): JSX.Element {
  const found = verdict.value;
  const assessments =
    !found || "fault" in found ? [] : "turn" in found ? [found.turn] : Object.values(found.starts);
  return (
    <div id="verdict">
      <div>
        {!found && board.value && !board.value.end && (
          <span class="estimated late">Working out who is winning…</span>
        )}
        {!found && board.value?.end && <span class="known">The game is over.</span>}
        {found && "turn" in found && <Assessed assessment={found.turn} />}
        {found && "starts" in found && <Starts starts={found.starts} />}
        {found && "fault" in found && <span class="estimated">The rules fail later in this game.</span>}
        {found?.value && (
          <span>
            Its value is <code>{found.value}</code>.
          </span>
        )}
      </div>
      {found && !assessments.every(isSolved) && (
        <button class="small" aria-disabled={!found.isFinal} onClick={() => found.isFinal && judgeLonger()}>
          {found.isFinal ? "Try longer" : <span class="spinner" role="img" aria-label="Still solving" />}
        </button>
      )}
    </div>
  );
}

function Hint({ board }: { board: Board }): JSX.Element | null {
  const found = hint.value;
  const good = goodMoves.value;
  if (found === "thinking") return <>Looking for a hint…</>;
  const isHopeless = found ? isLost(found, board) : good instanceof Set && good.size === 0;
  if (isHopeless) return <>Every move loses against best play.</>;
  if (!found)
    return good === "unknown" ? <>The winning moves are not known: this is too large to solve.</> : null;
  const reason = !isSolved(found)
    ? "looks best in simulated games"
    : board.standing !== null
      ? "keeps the best score"
      : found.winner === null
        ? "draws"
        : "wins";
  return (
    <>
      Hint: <code>{hintedMove.value?.words ?? `move ${found.best}`}</code> {reason}.
    </>
  );
}

function presentTurn({ end, mover }: Board): string {
  if (isEditingBoard.value) return "Click the board to change it.";
  if (end) return end;
  if (seats.value[mover] === "person") return `${mover} to move.`;
  return isPaused.value ? `${mover} is paused.` : `${mover} is thinking…`;
}

export function Turn(): JSX.Element {
  const { board: shown, fault } = drawn.value;
  const found = verdict.value;
  const last = shown?.history.at(-1);
  return (
    <>
      <div id="turn" aria-live="polite">
        {shown && !fault && (
          <>
            <strong>
              {!shown.end && !isEditingBoard.value && <Disc player={shown.mover} />}
              {presentTurn(shown)}
            </strong>{" "}
            <span class="quiet">
              {last && (
                <>
                  {last[0]} played <code>{last[1]}</code>.{" "}
                </>
              )}
              {shown.standing && !shown.end && `So far ${shown.standing}.`}
            </span>
            <p id="hint-words">{seatToMove.value === "person" && <Hint board={shown} />}</p>
          </>
        )}
      </div>
      {fault && <FaultView fault={fault} under={rulesOfMatch.value} />}
      {!fault && found && "fault" in found && <FaultView fault={found.fault} under={rulesOfMatch.value} />}
    </>
  );
}
