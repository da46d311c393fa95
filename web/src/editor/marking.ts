// Showing in the editor what the answers found: short answers, and underlined mistakes and warnings.
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { effect } from "@preact/signals";
import type { Fault, Range } from "../engine/protocol.ts";
import { rangeNow } from "../program/basis.ts";
import { entries, type Entry, program } from "../state.ts";
import { setBriefs } from "./briefs.ts";
import { view } from "./editor.ts";

/** Where a fault of an entry is in the editor now. One that has no place in the rules marks its statement. */
function rangeOf(fault: Fault, { statement, task }: Entry): Range {
  const place = fault.places.find(({ source }) => source === "rules");
  if (place) return rangeNow(place.range, task?.rules ?? program.peek());
  return rangeNow(statement.range, program.peek());
}

function diagnosticsOf(entry: Entry): Diagnostic[] {
  const progress = entry.task?.progress.value;
  const describe = (fault: Fault, severity: Diagnostic["severity"]): Diagnostic => {
    const [from, to] = rangeOf(fault, entry);
    const message = [fault.message, fault.help ?? []].flat().join("\n").replaceAll("`", "");
    return { from, to, message, severity };
  };
  const fault = entry.statement.isWaiting ? undefined : (entry.statement.fault ?? progress?.fault);
  const warnings = (progress?.warnings ?? []).map((warning) => describe(warning, "warning"));
  return fault ? [describe(fault, fault.isLimit ? "warning" : "error"), ...warnings] : warnings;
}

function briefOf({ statement, task }: Entry): [number, string][] {
  const progress = task?.progress.value;
  const brief = progress?.status === "done" ? progress.answer?.brief : undefined;
  return brief ? [[rangeNow(statement.range, program.peek())[1], brief]] : [];
}

export function startMarking(): void {
  let shown = "";
  effect(() => {
    // Several questions may meet the same mistake in the rules.
    const all = entries.value.flatMap(diagnosticsOf);
    const diagnostics = [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
    const briefs = entries.value.flatMap(briefOf);
    // Progress changes ten times a second, and setting the diagnostics closes their tooltips.
    const latest = JSON.stringify([program.peek().version, diagnostics, briefs]);
    if (latest === shown) return;
    shown = latest;
    view.dispatch(setDiagnostics(view.state, diagnostics), { effects: setBriefs.of(briefs) });
  });
}
