// A link to the program and the match on the board.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { matchToKeep } from "../board/match.ts";
import { linkTo } from "../keeping/links.ts";
import { text, work } from "../state.ts";

export function Share(): JSX.Element {
  const [link, setLink] = useState("");
  const [label, setLabel] = useState("Copy");
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    void linkTo({ text: text.peek(), name: work.peek().name, board: matchToKeep.peek() }).then(setLink);
  }, []);
  useEffect(() => field.current?.select(), [link]);
  const copy = async (): Promise<void> => {
    field.current?.select();
    try {
      await navigator.clipboard.writeText(link);
      setLabel("Copied");
    } catch {
      setLabel("Press Ctrl-C");
    }
  };
  return (
    <>
      <p>
        The link holds the whole program, and the game on the board. Nothing is uploaded.
        {location.protocol === "file:" &&
          " This page was opened from a file, so the link works only where that file is."}
      </p>
      <div class="row">
        <input ref={field} value={link} readOnly aria-label="Link" autofocus />
        <button class="primary" onClick={copy}>
          {label}
        </button>
      </div>
    </>
  );
}
