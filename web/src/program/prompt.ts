// What a line at the prompt does. Its questions join the queue, and its definitions go into the editor, which
// is the only place where definitions live.
import type { ChangeSpec } from "@codemirror/state";
import { playPosition } from "../board/match.ts";
import { changeText } from "../editor/editor.ts";
import type { Statement } from "../engine/protocol.ts";
import { dialog, program, type Program } from "../state.ts";
import { defines } from "./basis.ts";
import { ask, dismiss } from "./queue.ts";
import { survey, surveyNow } from "./surveying.ts";

/** A `let` and a function of one name are two definitions, since they have separate namespaces. */
function definesTheSame(a: Statement, b: Statement): boolean {
  const isConstant = (statement: Statement): boolean => /^let\s/.test(statement.code);
  return a.names[0] !== undefined && a.names[0] === b.names[0] && isConstant(a) === isConstant(b);
}

/** Puts each definition of an input in the place of the editor's one of that name, or else at the end. */
function changesFor(input: Program, editor: Program): ChangeSpec[] {
  let isAtEmptyEditor = editor.text.trim() === "";
  return input.statements.flatMap((statement, index): ChangeSpec[] => {
    const isOverridden = input.statements.slice(index + 1).some((later) => definesTheSame(statement, later));
    if (!defines(statement) || isOverridden) return [];
    const before = input.text.slice(input.statements[index - 1]?.range[1] ?? 0, statement.range[0]);
    const comment = before.match(/^ *#.*\n/gm)?.join("") ?? "";
    const insert = (editor.text.includes(comment) ? "" : comment) + statement.text;
    const old = editor.statements.find((other) => definesTheSame(statement, other));
    if (old) return [{ from: old.range[0], to: old.range[1], insert }];
    const gap = isAtEmptyEditor ? "" : editor.text.endsWith("\n") ? "\n" : "\n\n";
    isAtEmptyEditor = false;
    return [{ from: editor.text.length, insert: `${gap}${insert}\n` }];
  });
}

function runCommand(line: string): void {
  const position = /^:play\s+(.+)/s.exec(line)?.[1];
  if (position) playPosition(position);
  else if (line === ":games") dialog.value = { kind: "gallery" };
  else if (line === ":clear") dismiss();
  else ask(line === ":play" ? ":help play" : line);
}

/** Runs what was typed at the prompt. It gives the names that went into the editor. */
export async function submit(typed: string): Promise<string[]> {
  const line = typed.trim();
  const input = line.startsWith(":") ? undefined : await survey(line);
  await surveyNow();
  if (!input) {
    runCommand(line);
    return [];
  }
  const changes = changesFor(input, program.peek());
  if (changes.length > 0) changeText(changes);
  await surveyNow();
  // If the line could not even be checked, asking it gives the reason.
  if (input.fault) ask(line);
  for (const statement of input.statements) if (!defines(statement)) ask(statement.text);
  return [...new Set(input.statements.flatMap(({ names }) => names))];
}
