// The pane with the answers: those of the program, then those that were asked at the prompt, and the prompt.
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Prompt } from "../editor/Prompt.tsx";
import { dismiss, isWorking, stopAll } from "../program/queue.ts";
import { asked, entries, type Entry, program, text } from "../state.ts";
import { Card } from "./Card.tsx";
import { FaultView } from "./FaultView.tsx";

function EntryView({ entry }: { entry: Entry }): JSX.Element | null {
  const { statement, task, earlier } = entry;
  if (statement.fault) {
    return (
      <article class="card">
        {statement.isWaiting && (
          <header>
            <code class="question">{statement.text}</code>
          </header>
        )}
        <FaultView
          fault={statement.fault}
          under={program.value}
          kind={statement.isWaiting ? "waiting" : undefined}
        />
      </article>
    );
  }
  // A `let` has no answer, and is shown only while there is something to say of it.
  const { status, warnings = [] } = task?.progress.value ?? {};
  const isQuiet =
    task?.role === "constant" && warnings.length === 0 && (status === "done" || status === "waiting");
  return task && !isQuiet ? <Card task={task} earlier={earlier} /> : null;
}

/** A key for each entry that lasts while its code does, so that its card keeps its place and its focus. */
function keysOf(all: Entry[]): string[] {
  const seen = new Map<string, number>();
  return all.map(({ statement: { code } }) => {
    seen.set(code, (seen.get(code) ?? 0) + 1);
    return `${seen.get(code)} ${code}`;
  });
}

function Replies(): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const newest = asked.value.at(-1);
  const lastShown = useRef(0);
  const { status, answer } = newest?.progress.value ?? {};
  useEffect(() => {
    if (!newest || newest.id < lastShown.current) return;
    lastShown.current = newest.id;
    const card = list.current?.lastElementChild;
    const isTall = (card?.clientHeight ?? 0) > (list.current?.parentElement?.clientHeight ?? 0);
    card?.scrollIntoView({ block: isTall ? "start" : "end" });
  }, [newest, status, answer === undefined]);
  return (
    <>
      {newest && (
        <div class="divider">
          <h3>Asked here</h3>
          <button
            class="link"
            onClick={() => (document.querySelector<HTMLElement>("#prompt .cm-content")?.focus(), dismiss())}
          >
            Clear
          </button>
        </div>
      )}
      <div id="replies" ref={list} role="log" aria-label="Answers to the prompt">
        {asked.value.map((task) => (
          <Card key={task.id} task={task} />
        ))}
      </div>
    </>
  );
}

export function AnswersPane(): JSX.Element {
  const { fault, version, text: checked } = program.value;
  const keys = keysOf(entries.value);
  const isEmpty = version > 0 && !fault && entries.value.length === 0 && asked.value.length === 0;
  return (
    <section id="results" class="pane" aria-labelledby="answers-title">
      <div class="pane-heading">
        <h2 id="answers-title">Answers</h2>
        {isWorking.value && (
          <button id="stop" class="small late" aria-keyshortcuts="Control+." onClick={stopAll}>
            <span class="spinner" /> Stop all
          </button>
        )}
      </div>
      <div class="scroller">
        <div id="answers" aria-busy={isWorking.value || checked !== text.value}>
          {fault && (
            <article class="card">
              <FaultView fault={fault} under={program.value} />
            </article>
          )}
          {entries.value.map((entry, index) => (
            <EntryView key={keys[index]} entry={entry} />
          ))}
          {isEmpty && <p class="empty">Write a question under the rules, and its answer appears here.</p>}
        </div>
        <Replies />
      </div>
      <Prompt />
    </section>
  );
}
