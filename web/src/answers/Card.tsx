// The card of one question. It is a record: all that it offers uses the rules that it was answered under.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { playPosition } from "../board/match.ts";
import { workers } from "../engine/client.ts";
import { faultOf } from "../engine/faults.ts";
import type { Answer } from "../engine/protocol.ts";
import { download, fileName } from "../keeping/download.ts";
import { Icon } from "../parts/Icon.tsx";
import { Menu } from "../parts/Menu.tsx";
import { ask, dismiss, isOutdated, isUnfinished, runAgain, runningTask, stop } from "../program/queue.ts";
import type { Progress, Task } from "../state.ts";
import { AnswerBody, type Cell } from "./AnswerBody.tsx";
import { FaultView } from "./FaultView.tsx";

const MARKS = { holds: "✓", fails: "✗", undecided: "?" };

function casesInWords({ cases }: Progress): string | undefined {
  const [done, total] = (cases ?? []).map((count) => count?.toLocaleString("en"));
  return done && (total ? `${done} of ${total} cases` : `${done} cases`);
}

function Working({ task }: { task: Task }): JSX.Element {
  const progress = task.progress.value;
  const [now, setNow] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setNow(performance.now()), 500);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.floor((now - (progress.since ?? now)) / 1000);
  const positions = progress.positions && `${progress.positions.toLocaleString("en")} positions`;
  const parts = [casesInWords(progress), positions, seconds > 0 && `${seconds} s`].filter(Boolean);
  return <>{parts.join(" · ") || "Working"}</>;
}

/** The line under a question that is not answered in full, with its one button. */
function Unfinished({ task }: { task: Task }): JSX.Element {
  const progress = task.progress.value;
  const { status, answer } = progress;
  const cases = casesInWords(progress);
  return (
    <p class={`progress ${status}`}>
      {status === "running" && <span class="spinner" />}
      <span>
        {status === "running" && <Working task={task} />}
        {status === "waiting" && (
          <>
            Waiting for <code>{runningTask.value?.input ?? "its turn"}</code>
          </>
        )}
        {status === "stopped" && (cases ? `Stopped after ${cases}.` : "Stopped.")}
        {answer && /\bassume\b/.test(task.basis) && " These rows may rest on an assume line."}
      </span>
      <button class="small" onClick={() => (status === "stopped" ? runAgain(task) : stop(task))}>
        {status === "stopped" ? "Run again" : "Stop"}
      </button>
    </p>
  );
}

/** What can be done with the position behind a result of a table. */
function Offer({ task, cell }: { task: Task; cell: Cell | undefined }): JSX.Element {
  const [position, setPosition] = useState<string | null>();
  useEffect(() => {
    setPosition(undefined);
    if (!cell) return undefined;
    const stopper = new AbortController();
    const request = { op: "pick", rules: task.rules.text, question: task.input, ...cell } as const;
    workers.board.request<string | null>(request, { signal: stopper.signal }).then(setPosition, faultOf);
    return () => stopper.abort();
  }, [cell]);
  const play = (chosen: string): void => {
    playPosition(chosen, isOutdated(task) ? task.rules : undefined);
    requestAnimationFrame(() => document.getElementById("board")?.focus());
  };
  return (
    <p class="offer" aria-live="polite">
      {!cell && "Choose a result to play or explain its position."}
      {position === null && "There is no position behind this result."}
      {position && (
        <>
          <code>{position}</code>
          <button class="small" onClick={() => play(position)}>
            Play it
          </button>
          <button class="small" onClick={() => ask(`why(${position})`, task.rules)}>
            Explain it
          </button>
        </>
      )}
    </p>
  );
}

function Downloads({ answer, question }: { answer: Answer; question: string }): JSX.Element {
  const items = answer.downloads.map(({ label, extension, text }): [string, () => void] => [
    label,
    () => download(fileName(question, extension), text),
  ]);
  return (
    <Menu class="icon" label="Download this answer" items={items}>
      <Icon name="download" />
    </Menu>
  );
}

interface Props {
  task: Task;
  /** The answer to show, greyed, until the task has one. */
  earlier?: Answer;
}

export function Card({ task, earlier }: Props): JSX.Element {
  const { status, answer, output, warnings, fault } = task.progress.value;
  const [cell, setCell] = useState<Cell>();
  useEffect(() => setCell(undefined), [task]);
  const isAsked = task.role === "prompt" || task.role === "command";
  const shown = answer ?? (isUnfinished(task) ? earlier : undefined);
  const proof = answer?.proof;
  const remove = (): void => {
    document.querySelector<HTMLElement>("#prompt .cm-content")?.focus();
    dismiss(task);
  };
  return (
    <article class={`card ${status}`}>
      <header>
        {answer?.verdict && (
          <span class={`mark ${answer.verdict}`} aria-hidden="true">
            {MARKS[answer.verdict]}
          </span>
        )}
        <code class="question">{task.input}</code>
        {answer && (
          <Downloads answer={answer} question={status === "done" ? task.input : `unfinished ${task.input}`} />
        )}
        {isAsked && (
          <button class="icon" aria-label="Remove this answer" title="Remove this answer" onClick={remove}>
            <Icon name="close" />
          </button>
        )}
      </header>
      {isOutdated(task) && (
        <p class="banner outdated">
          <span>The rules have changed since this was asked.</span>
          <button onClick={() => ask(task.input)}>Ask again</button>
        </p>
      )}
      {shown && (
        <div class={answer ? "" : "earlier"} inert={!answer}>
          <AnswerBody answer={shown} title={task.input} onChoose={setCell} />
          {shown.html?.includes("<td data-case") && <Offer task={task} cell={cell} />}
        </div>
      )}
      {output && <pre class="output">{output}</pre>}
      {proof && (
        <button class="small" onClick={() => ask(proof, task.rules)}>
          Read the proof
        </button>
      )}
      {warnings.map((warning, index) => (
        <FaultView key={index} fault={warning} under={task.rules} kind="warning" />
      ))}
      {fault && <FaultView fault={fault} under={task.rules} />}
      {(isUnfinished(task) || status === "stopped") && <Unfinished task={task} />}
    </article>
  );
}
