// Checking the editor's text soon after each edit.
import { batch } from "@preact/signals";
import { workers } from "../engine/client.ts";
import { faultOf } from "../engine/faults.ts";
import type { Statement } from "../engine/protocol.ts";
import { edits, program, type Program, rules, text } from "../state.ts";
import { defines } from "./basis.ts";

const MILLISECONDS_AFTER_TYPING = 350;

let timer: number | undefined;

export async function survey(source: string): Promise<Program> {
  const version = edits.length;
  try {
    const statements = await workers.editor.request<Statement[]>({ op: "survey", program: source });
    return { text: source, version, statements };
  } catch (error) {
    return { text: source, version, statements: [], fault: faultOf(error) };
  }
}

const definitionsOf = ({ statements, fault }: Program): string =>
  JSON.stringify([fault, statements.filter(defines).map(({ code, fault }) => [code, !fault])]);

/** Brings `program` and `rules` up to the editor's text. */
export async function surveyNow(): Promise<void> {
  clearTimeout(timer);
  while (program.peek().version !== edits.length) {
    const found = await survey(text.peek());
    if (found.version <= program.peek().version) continue;
    batch(() => {
      if (definitionsOf(found) !== definitionsOf(rules.peek())) rules.value = found;
      program.value = found;
    });
  }
}

export function surveySoon(): void {
  clearTimeout(timer);
  timer = window.setTimeout(() => void surveyNow(), MILLISECONDS_AFTER_TYPING);
}
