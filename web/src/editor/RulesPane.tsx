// The pane with the editor, under the name of the work and the truth about whether it is saved.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { downloadWork, renameOpenWork, title } from "../keeping/documents.ts";
import { keeping, type Keeping, program, text } from "../state.ts";
import { view } from "./editor.ts";

const WORDS: Record<Keeping, string> = {
  unchanged: "Runs as you type",
  saved: "Saved in this browser",
  failed: "Not saved",
  deleted: "Deleted from this browser",
};

export function RulesPane(): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => frame.current?.append(view.dom), []);
  return (
    <section id="rules" class="pane" aria-label="Rules">
      <div class="pane-heading">
        <input
          id="name"
          aria-label="Name of this game"
          title="Rename"
          key={title.value}
          defaultValue={title.value}
          onChange={(event) => renameOpenWork(event.currentTarget.value)}
        />
        <span id="saved" class={keeping.value}>
          {WORDS[keeping.value]}
        </span>
      </div>
      {keeping.value === "failed" && (
        <p class="banner danger" role="alert">
          <span>This browser's storage is full or turned off, so your changes are not being saved.</span>
          <button onClick={downloadWork}>Download them</button>
        </p>
      )}
      <div id="editor" class={program.value.text === text.value ? "" : "unchecked"} ref={frame} />
    </section>
  );
}
