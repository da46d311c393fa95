// The prompt: a small editor in which Enter asks, and the arrows recall earlier lines.
import { defaultKeymap, history, historyKeymap, insertNewlineAndIndent } from "@codemirror/commands";
import { EditorView, keymap, placeholder, tooltips } from "@codemirror/view";
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Icon } from "../parts/Icon.tsx";
import { submit } from "../program/prompt.ts";
import { text } from "../state.ts";
import { help } from "./help.ts";
import { language } from "./language.ts";

/** The prompt's editor, and the function that submits its text. */
function createPrompt(onSubmit: (line: string) => void): [EditorView, () => boolean] {
  const lines: string[] = [];
  let recalled = 0;
  const show = (insert: string): void =>
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert },
      selection: { anchor: insert.length },
    });
  const enter = (): boolean => {
    const line = view.state.doc.toString();
    if (line.trim() === "") return true;
    recalled = lines.push(line);
    show("");
    onSubmit(line);
    return true;
  };
  const recall = (step: number) => (): boolean => {
    const typed = view.state.doc.toString();
    // In several lines that are being written, the arrows move the cursor.
    if (typed.includes("\n") && typed !== lines[recalled]) return false;
    recalled = Math.min(Math.max(recalled + step, 0), lines.length);
    show(lines[recalled] ?? "");
    return true;
  };
  const keys = [
    { key: "Enter", run: enter, shift: insertNewlineAndIndent },
    { key: "ArrowUp", run: recall(-1) },
    { key: "ArrowDown", run: recall(1) },
  ];
  const view = new EditorView({
    extensions: [
      history(),
      keymap.of([...keys, ...defaultKeymap, ...historyKeymap]),
      language,
      help(() => `${text.peek()}\n\n`),
      tooltips({ position: "fixed" }),
      placeholder("Ask anything, or type :help"),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Ask", enterkeyhint: "send", tabindex: "0" }),
    ],
  });
  return [view, enter];
}

export function Prompt(): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const defined = useSignal<string[]>([]);
  const [view, enter] = useMemo(
    () => createPrompt((line) => void submit(line).then((names) => (defined.value = names))),
    [],
  );
  useLayoutEffect(() => frame.current?.append(view.dom), []);
  return (
    <div id="asking">
      <p id="defined" role="status">
        {defined.value.length > 0 && (
          <>
            Written into your rules: <code>{defined.value.join(", ")}</code>
          </>
        )}
      </p>
      <div class="field">
        <div id="prompt" ref={frame} />
        <button class="icon primary" aria-label="Answer" onClick={enter}>
          <Icon name="send" />
        </button>
      </div>
    </div>
  );
}
