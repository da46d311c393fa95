// Completion, and help on the word under the pointer, for the editor and for the prompt alike.
import {
  acceptCompletion,
  autocompletion,
  type Completion as Option,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { activateHover, type EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { workers } from "../engine/client.ts";
import { ignoreFailure } from "../engine/faults.ts";
import type { Completion, Hover, Request } from "../engine/protocol.ts";

/** Checking the program reports whatever makes these requests fail. */
const requestOrNothing = <T>(request: Request): Promise<T | undefined> =>
  workers.editor.request<T>(request).catch(ignoreFailure);

/** A meaning is a signature, and after a blank line its help. */
function helpPanel(meaning: string): HTMLElement {
  const panel = Object.assign(document.createElement("div"), { className: "help" });
  meaning.split("\n\n").forEach((paragraph, index) => {
    const part = document.createElement(index === 0 ? "code" : "p");
    part.textContent = paragraph.replaceAll("`", "");
    panel.append(part);
  });
  return panel;
}

function optionOf({ word, meaning }: Completion): Option {
  if (meaning === null) return { label: word };
  const signature = meaning.split("\n")[0]?.replace(/^(game|def|let) /, "") ?? "";
  const detail = /^\w+[(:]/.test(signature) ? signature.slice(word.length) : undefined;
  return { label: word, detail, info: () => helpPanel(meaning) };
}

/** `context` gives the text that comes before the view's own, whose definitions are in scope. */
export function help(context: () => string): Extension {
  const complete = async (at: CompletionContext): Promise<CompletionResult | null> => {
    const typed = at.matchBefore(at.explicit ? /\w*/ : /\b[A-Za-z_]\w+/);
    const isCommandName = at.matchBefore(/^:\w*/) !== null;
    if (!typed || isCommandName || at.tokenBefore(["comment", "string"])) return null;
    const before = context();
    const program = before + at.state.doc.toString();
    const found = await requestOrNothing<Completion[]>({
      op: "complete",
      program,
      place: before.length + at.pos,
    });
    // After a whole word, Enter must start a new line or ask the question.
    if (!found || (!at.explicit && found.some(({ word }) => word === typed.text))) return null;
    return { from: typed.from, options: found.map(optionOf) };
  };

  const tooltipAt = async (view: EditorView, place: number): Promise<Tooltip | null> => {
    const before = context();
    const program = before + view.state.doc.toString();
    const found = await requestOrNothing<Hover | null>({
      op: "hover",
      program,
      place: before.length + place,
    });
    if (!found) return null;
    const [pos, end] = found.range.map((offset) => offset - before.length);
    return { pos: pos ?? 0, end, above: true, create: () => ({ dom: helpPanel(found.meaning) }) };
  };

  // CodeMirror drops help that it has to wait for if anything changes meanwhile, as a key press makes likely.
  // So the help for F1 is fetched first, and is ready when CodeMirror asks.
  let ready: Tooltip | null = null;
  const helpAtCursor = (view: EditorView): boolean => {
    const { doc, selection } = view.state;
    void tooltipAt(view, selection.main.head).then((found) => {
      if (doc !== view.state.doc) return;
      ready = found;
      activateHover(view, selection.main.head, 1, {
        until: (change) => change.docChanged || !!change.selection,
      });
      ready = null;
    });
    return true;
  };

  return [
    autocompletion({ override: [complete], icons: false }),
    hoverTooltip((view, place) => ready ?? tooltipAt(view, place)),
    // With no completion on offer, Tab leaves the editor.
    Prec.high(
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        { key: "F1", run: helpAtCursor },
      ]),
    ),
  ];
}
