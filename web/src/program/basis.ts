// Which definitions a question depends on, and where a place in an earlier text is now.
import type { Range, Statement } from "../engine/protocol.ts";
import { edits, type Program } from "../state.ts";

export const defines = (statement: Statement): boolean =>
  statement.names.length > 0 || statement.kind === "definition";

/**
 * The code of every definition that some text names, directly or not. While that stays the same, so does
 * the answer. Any word counts as a name, so a local can add a definition that is not needed, but none is missed.
 */
export function basisOf(code: string, { statements }: Program): string {
  const byName = new Map<string, Statement[]>();
  for (const statement of statements)
    for (const name of statement.names) byName.set(name, [...(byName.get(name) ?? []), statement]);
  const needed = new Set([code]);
  for (const text of needed)
    for (const word of text.match(/[\p{L}\p{N}_]+/gu) ?? [])
      for (const statement of byName.get(word) ?? []) needed.add(statement.code);
  return [...needed].slice(1).sort().join("\n");
}

/** Where a range of an earlier text is in the editor now. */
export function rangeNow([from, to]: Range, { version }: Program): Range {
  for (const edit of edits.slice(version)) {
    from = edit.mapPos(Math.min(from, edit.length), 1);
    to = Math.max(from, edit.mapPos(Math.min(to, edit.length), -1));
  }
  return [from, to];
}
