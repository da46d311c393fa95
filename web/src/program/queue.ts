// The queue of questions. They are answered one at a time: first those that were asked outside the program,
// and then the program's own, in order.
//
// A statement's task is known by its code and by that of the definitions behind it. An edit that changes
// neither, such as a new comment, leaves the task as it is, whether it is running or done.
import { computed, effect, signal, untracked } from "@preact/signals";
import { workers } from "../engine/client.ts";
import { faultOf } from "../engine/faults.ts";
import type { Event } from "../engine/instance.ts";
import type { Request, Statement } from "../engine/protocol.ts";
import {
  asked,
  entries,
  type Entry,
  program,
  type Program,
  type Progress,
  rules,
  type Task,
} from "../state.ts";
import { basisOf } from "./basis.ts";

/** This many answers are remembered after their statements have changed, in case the edit is undone. */
const MOST_REMEMBERED = 30;

/** The tasks of statements, by their code and basis. Those that were last in use come last. */
const remembered = new Map<string, Task>();
let running: { task: Task; stopper: AbortController } | undefined;
let lastId = 0;

const allTasks = computed(() => [...asked.value, ...entries.value.flatMap(({ task }) => task ?? [])]);

export const isUnfinished = (task: Task): boolean =>
  ["waiting", "running"].includes(task.progress.value.status);
export const isWorking = computed(() => allTasks.value.some(isUnfinished));
export const runningTask = computed(() =>
  allTasks.value.find((task) => task.progress.value.status === "running"),
);

function newTask(input: string, role: Task["role"], under: Program, basis: string): Task {
  const progress = signal<Progress>({ status: "waiting", warnings: [] });
  return { id: ++lastId, input, role, rules: under, basis, progress };
}

function update(task: Task, change: Partial<Progress>): void {
  task.progress.value = { ...task.progress.peek(), ...change };
}

function requestOf({ input, role, rules }: Task): Request {
  if (role !== "command") return { op: "ask", rules: rules.text, input, role };
  const [, name = "", argument = ""] = /^(\S+)\s*(.*)$/s.exec(input) ?? [];
  return { op: "command", rules: rules.text, name, argument };
}

async function run(task: Task, signal: AbortSignal): Promise<void> {
  const hear = (event: Event): void => {
    if ("rows" in event) update(task, { answer: event.rows });
    else if ("answer" in event) update(task, { answer: event.answer });
    else if ("warning" in event)
      update(task, { warnings: [...task.progress.peek().warnings, event.warning] });
    else if ("cases" in event || "positions" in event) update(task, event);
  };
  // A command is quick, and `:help` should not wait for a long table.
  const worker = task.role === "command" ? workers.board : workers.solver;
  update(task, { status: "running", since: performance.now(), warnings: [], cases: undefined });
  try {
    const output = await worker.request<string | null>(requestOf(task), { signal, hear });
    update(task, { status: "done", output: output ?? undefined });
  } catch (error) {
    const fault = faultOf(error);
    if (fault) update(task, { status: "failed", fault });
  }
}

/** Stops a task that is no longer shown, and starts the next one if none is running. */
function advance(): void {
  if (running && !allTasks.peek().includes(running.task)) stop(running.task);
  const task = allTasks.peek().find(({ progress }) => progress.peek().status === "waiting");
  if (running || !task) return;
  running = { task, stopper: new AbortController() };
  void run(task, running.stopper.signal).finally(() => {
    running = undefined;
    advance();
  });
}

/** Stops one task, and keeps the rows that it has. The queue goes on. */
export function stop(task: Task): void {
  if (!isUnfinished(task)) return;
  update(task, { status: "stopped" });
  if (running?.task === task) running.stopper.abort();
}

export function stopAll(): void {
  allTasks.peek().forEach(stop);
}

export function runAgain(task: Task): void {
  update(task, { status: "waiting", fault: undefined });
  advance();
}

/** Asks a question outside the program, under the present rules or those of an earlier answer. */
export function ask(input: string, under: Program = rules.peek()): void {
  const task = newTask(input, input.startsWith(":") ? "command" : "prompt", under, basisOf(input, under));
  asked.value = [...asked.peek(), task];
  if (task.role === "command") void run(task, new AbortController().signal);
  advance();
}

/** Removes one of the questions that were asked outside the program, or all of them. */
export function dismiss(task?: Task): void {
  asked.value = asked.peek().filter((other) => task && other !== task);
  advance();
}

/** Whether the definitions behind a task's answer are no longer those in the editor. */
export const isOutdated = (task: Task): boolean =>
  task.role === "prompt" && task.basis !== basisOf(task.input, rules.value);

function taskOf({ kind, code, text, names }: Statement): Task {
  const basis = basisOf(code, rules.peek());
  const key = JSON.stringify([code, basis]);
  const known = remembered.get(key);
  // A task that was cut short by an edit starts again. One that the user stopped stays stopped.
  const isOfUse = known && (known.progress.peek().status !== "stopped" || allTasks.peek().includes(known));
  const [input, role] =
    kind === "constant" ? [names[0] ?? "", "constant" as const] : [text, "statement" as const];
  const task = isOfUse ? known : newTask(input, role, rules.peek(), basis);
  remembered.delete(key);
  remembered.set(key, task);
  return task;
}

function entriesOf({ statements }: Program): Entry[] {
  const before = new Map(entries.peek().map((entry) => [entry.statement.code, entry]));
  return statements.flatMap((statement): Entry[] => {
    if (statement.fault) return statement.isWaiting && statement.names.length > 0 ? [] : [{ statement }];
    if (statement.kind === "definition") return [];
    const old = before.get(statement.code);
    return [
      { statement, task: taskOf(statement), earlier: old?.task?.progress.peek().answer ?? old?.earlier },
    ];
  });
}

/** Drops every answer, for when another program is opened. */
export function forgetAnswers(): void {
  entries.value = [];
  remembered.clear();
  dismiss();
}

export function startAnswering(): void {
  effect(() => {
    const latest = program.value;
    untracked(() => {
      entries.value = entriesOf(latest);
      const surplus = Math.max(remembered.size - entries.value.length - MOST_REMEMBERED, 0);
      for (const key of [...remembered.keys()].slice(0, surplus)) remembered.delete(key);
      advance();
    });
  });
}
