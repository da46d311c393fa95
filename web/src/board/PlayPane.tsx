// The pane with the board.
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { AnswerBody } from "../answers/AnswerBody.tsx";
import { FaultView } from "../answers/FaultView.tsx";
import { Icon } from "../parts/Icon.tsx";
import { drawn, explanation, isEditingBoard, match, program } from "../state.ts";
import { BoardView } from "./BoardView.tsx";
import { AllMoves, OtherMoves, Resizings, Settings, Toolbar } from "./Controls.tsx";
import { playPosition, rulesOfMatch } from "./match.ts";
import { Turn, Verdict } from "./Status.tsx";
import { closeExplanation } from "./thinking.ts";

function Explanation(): JSX.Element | null {
  if (!explanation.value) return null;
  const { answer, fault } = explanation.value;
  const close = (): void => {
    document.getElementById("explain")?.focus();
    closeExplanation();
  };
  return (
    <article id="explanation" class="card" aria-label="Why" aria-live="polite">
      <button class="icon" aria-label="Close the explanation" onClick={close}>
        <Icon name="close" />
      </button>
      {answer && <AnswerBody answer={answer} title="Why" />}
      {fault && <FaultView fault={fault} under={rulesOfMatch.value} />}
      {!answer && !fault && (
        <p class="quiet">
          <span class="spinner" /> A reason needs the game solved, and a large one may never be. You can play
          on.
        </p>
      )}
    </article>
  );
}

/** The starting position, as text that can be changed. */
function PositionField(): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const { position } = match.value;
  useEffect(() => void (field.current && (field.current.value = position)), [position]);
  return (
    <input
      id="position"
      ref={field}
      aria-label="Starting position"
      placeholder="Nim(3) + Nim(5)"
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      onChange={(event) => playPosition(event.currentTarget.value)}
    />
  );
}

export function PlayPane(): JSX.Element {
  const { position, earlierRules } = match.value;
  const isEmpty = position.trim() === "" && !drawn.value.board;
  return (
    <section id="play" class="pane" aria-labelledby="play-title">
      <div class="pane-heading">
        <h2 id="play-title">Play</h2>
        <PositionField />
      </div>
      {earlierRules && (
        <p class="banner">
          <span>This is played under the earlier rules of its answer.</span>
          <button onClick={() => playPosition(position)}>Use the present rules</button>
        </p>
      )}
      {isEmpty ? (
        <p class="empty">
          {program.value.version > 0 &&
            "Ask a question about a game, or type a position above, to play it here."}
        </p>
      ) : (
        <div id="table-top">
          <Verdict />
          <BoardView />
          <div id="under-board">
            <Turn />
            {!isEditingBoard.value && <OtherMoves />}
            <Toolbar />
            {isEditingBoard.value && <Resizings />}
            <Explanation />
            <Settings />
            <AllMoves />
          </div>
        </div>
      )}
    </section>
  );
}
