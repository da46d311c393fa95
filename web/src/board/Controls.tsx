// The buttons and settings under the board.
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { workers } from "../engine/client.ts";
import { faultOf } from "../engine/faults.ts";
import type { Edit, Move, Player } from "../engine/protocol.ts";
import { Action } from "../parts/Action.tsx";
import {
  isEditingBoard,
  isPaused,
  match,
  type Seat,
  seats,
  secondsToThink,
  showsGoodMoves,
} from "../state.ts";
import { applyEdit, askOfTurn, board, canUndo, makeMove, restart, seatToMove, soFar, undo } from "./match.ts";
import { Disc } from "./Status.tsx";
import { askForHint, explain } from "./thinking.ts";

const SECONDS = [0.1, 0.3, 1, 3, 10, 30];
const PLAYERS: Player[] = ["Left", "Right"];

/** This many moves that no click makes are offered under the board. Any more are in the list of all moves. */
const MOST_BUTTONS = 12;

export function Toolbar(): JSX.Element {
  const hasEngine = PLAYERS.some((player) => seats.value[player] === "engine");
  const isEnginesOnly = PLAYERS.every((player) => seats.value[player] === "engine");
  const canPause = isEnginesOnly || (hasEngine && (isPaused.value || secondsToThink.value > 1));
  return (
    <div class="toolbar">
      <Action id="undo" icon="undo" label="Undo" isOff={!canUndo.value} act={undo} />
      <Action
        id="restart"
        icon="restart"
        label="Restart"
        isOff={soFar.value.moves.length === 0}
        act={() => restart()}
      />
      {canPause && (
        <Action
          id="pause"
          icon={isPaused.value ? "play" : "pause"}
          label={isPaused.value ? "Resume" : "Pause"}
          act={() => (isPaused.value = !isPaused.value)}
        />
      )}
      <Action id="hint" icon="hint" label="Hint" isOff={seatToMove.value !== "person"} act={askForHint} />
      <Action id="explain" icon="why" label="Why?" isOff={!board.value} act={explain} />
      <Action
        id="editing"
        icon="edit"
        label="Set up"
        isPressed={isEditingBoard.value}
        act={() => (isEditingBoard.value = !isEditingBoard.value)}
      />
    </div>
  );
}

/** The changes of size, while the board is being set up. */
export function Resizings(): JSX.Element {
  const edits = useSignal<Edit[]>([]);
  const current = board.value;
  useEffect(() => {
    if (!current) return undefined;
    const stopper = new AbortController();
    askOfTurn<Edit[]>(workers.board, "resizings", { signal: stopper.signal }).then(
      (found) => (edits.value = found),
      faultOf,
    );
    return () => stopper.abort();
  }, [current]);
  return (
    <div id="resizings" class="chips" role="group" aria-label="Change the size">
      {edits.value.map((edit) => (
        <button key={edit.words} class="small" onClick={() => board.peek() && applyEdit(edit)}>
          {edit.words}
        </button>
      ))}
    </div>
  );
}

function MoveButtons({ moves }: { moves: Move[] }): JSX.Element {
  const play = (number: number): void => {
    // The buttons go with the turn, so the focus moves to something that stays.
    document.getElementById("board")?.focus({ preventScroll: true });
    if (seatToMove.peek() === "person") makeMove(number);
  };
  return (
    <div class="chips">
      {moves.map(({ number, words }) => (
        <button key={number} class="small code" onClick={() => play(number)}>
          {words}
        </button>
      ))}
    </div>
  );
}

/** The moves that no click on the board makes, such as a pass. */
export function OtherMoves(): JSX.Element | null {
  const moves = seatToMove.value === "person" ? (board.value?.moves ?? []) : [];
  const clickable = new Set(moves.filter(({ routes }) => routes.length > 0).map(({ result }) => result));
  const others = moves.filter(({ result }) => !clickable.has(result));
  if (others.length === 0) return null;
  return (
    <div id="other-moves">
      <MoveButtons moves={others.slice(0, MOST_BUTTONS)} />
      {others.length > MOST_BUTTONS && <p class="quiet">The rest are under “All moves”.</p>}
    </div>
  );
}

export function AllMoves(): JSX.Element {
  const isOpen = useSignal(false);
  const { moves = [], unlisted = 0 } = (seatToMove.value === "person" && board.value) || {};
  return (
    <details id="all-moves" onToggle={(event) => (isOpen.value = event.currentTarget.open)}>
      <summary>All moves{moves.length > 0 && ` (${moves.length + unlisted})`}</summary>
      {isOpen.value && <MoveButtons moves={moves} />}
      {unlisted > 0 && <p class="quiet">There are {unlisted} more, which are too many to list.</p>}
    </details>
  );
}

export function Settings(): JSX.Element {
  return (
    <div id="settings">
      {PLAYERS.map((player) => (
        <label key={player}>
          <span>
            <Disc player={player} />
            {player}
          </span>
          <select
            id={player.toLowerCase()}
            value={seats.value[player]}
            onChange={(event) =>
              (seats.value = { ...seats.value, [player]: event.currentTarget.value as Seat })
            }
          >
            <option value="person">Person</option>
            <option value="engine">Engine</option>
          </select>
        </label>
      ))}
      <label>
        <span>First move</span>
        <select
          id="first"
          value={match.value.first}
          onChange={(event) => restart(event.currentTarget.value as Player)}
        >
          {PLAYERS.map((player) => (
            <option key={player}>{player}</option>
          ))}
        </select>
      </label>
      <label>
        <span>Engine's time</span>
        <select
          id="time"
          value={secondsToThink.value}
          onChange={(event) => (secondsToThink.value = Number(event.currentTarget.value))}
        >
          {SECONDS.map((seconds) => (
            <option key={seconds} value={seconds}>
              {seconds} s
            </option>
          ))}
        </select>
      </label>
      <label class="check">
        <input
          id="overlay"
          type="checkbox"
          checked={showsGoodMoves.value}
          onChange={(event) => (showsGoodMoves.value = event.currentTarget.checked)}
        />
        Show winning moves
      </label>
    </div>
  );
}
