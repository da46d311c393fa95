// The contents of an answer. Its HTML comes from the library, which has escaped all the text in it.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Answer } from "../engine/protocol.ts";
import { afterArrow } from "../parts/arrows.ts";
import { Icon } from "../parts/Icon.tsx";
import { dialog } from "../state.ts";
import { fitTables } from "./fitting.ts";

/** A result of a table. Both numbers count from 0. */
export interface Cell {
  case: number;
  column: number;
}

interface Props {
  answer: Answer;
  title: string;
  /** It hears of a result that the user has chosen. Without it, results cannot be chosen. */
  onChoose?: (cell: Cell) => void;
}

const resultsIn = (body: Element): HTMLElement[] => [...body.querySelectorAll<HTMLElement>("td[data-case]")];
const cellOf = ({ dataset }: HTMLElement): Cell => ({
  case: Number(dataset.case),
  column: Number(dataset.column ?? 0),
});
const keyOf = (result: HTMLElement): string => JSON.stringify(cellOf(result));

/** Whether some picture has been shrunk to fit, or something is wider than the card. */
function isCramped(body: HTMLElement): boolean {
  const isShrunk = (svg: SVGSVGElement): boolean =>
    svg.getBoundingClientRect().width < svg.width.baseVal.value * 0.9;
  return body.scrollWidth > body.clientWidth + 1 || [...body.querySelectorAll("svg")].some(isShrunk);
}

function Html({ html, title, onChoose }: { html: string } & Omit<Props, "answer">): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  /** The results that have the focus and that were chosen, which must outlast laying the table out again. */
  const marked = useRef<{ focused?: string; chosen?: string }>({});
  const [canEnlarge, setCanEnlarge] = useState(false);

  // A table is one stop of the Tab key, and the arrows move within it.
  const showMarks = (body: HTMLElement, takesFocus: boolean): void => {
    const results = onChoose ? resultsIn(body) : [];
    const stop = results.find((result) => keyOf(result) === marked.current.focused) ?? results[0];
    for (const result of results) {
      result.tabIndex = result === stop ? 0 : -1;
      result.classList.toggle("chosen", keyOf(result) === marked.current.chosen);
    }
    if (takesFocus) stop?.focus();
  };

  useLayoutEffect(() => {
    const body = frame.current;
    if (!body) return undefined;
    let width = -1;
    const layOut = (): void => {
      if (body.clientWidth === width) return;
      width = body.clientWidth;
      const hadFocus = body.contains(document.activeElement);
      body.innerHTML = html;
      if (width > 0) fitTables(body);
      showMarks(body, hadFocus);
      setCanEnlarge(width > 0 && isCramped(body));
    };
    layOut();
    // Laying out changes the height, which an observer must not do in the frame that it is told of.
    let request = 0;
    const observer = new ResizeObserver(() => {
      cancelAnimationFrame(request);
      request = requestAnimationFrame(layOut);
    });
    observer.observe(body);
    return () => {
      cancelAnimationFrame(request);
      observer.disconnect();
    };
  }, [html, onChoose !== undefined]);

  const onInput = (event: MouseEvent | KeyboardEvent): void => {
    const result = (event.target as Element).closest<HTMLElement>("td[data-case]");
    if (!result || !frame.current || !onChoose) return;
    const isKey = event instanceof KeyboardEvent;
    const next = isKey ? afterArrow(event, result, resultsIn(frame.current)) : undefined;
    if (next) {
      marked.current.focused = keyOf(next);
    } else if (!isKey || event.key === "Enter" || event.key === " ") {
      marked.current = { focused: keyOf(result), chosen: keyOf(result) };
      onChoose(cellOf(result));
    } else return;
    event.preventDefault();
    showMarks(frame.current, true);
  };

  return (
    <>
      <div
        class="body"
        ref={frame}
        tabIndex={canEnlarge ? 0 : undefined}
        onClick={onInput}
        onKeyDown={onInput}
      />
      {canEnlarge && (
        <button class="small" onClick={() => (dialog.value = { kind: "enlarged", title, html })}>
          <Icon name="enlarge" /> Enlarge
        </button>
      )}
    </>
  );
}

export function AnswerBody({ answer, title, onChoose }: Props): JSX.Element {
  if (answer.html !== null) return <Html html={answer.html} title={title} onChoose={onChoose} />;
  return (
    <div class="body">
      <pre tabIndex={0}>{answer.opening}</pre>
      <p class="quiet">This answer is too long to show whole. It can be downloaded.</p>
    </div>
  );
}
