// The menu beside a place that was clicked, for a choice that the clicks have left open.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { afterArrow } from "../parts/arrows.ts";

export interface Choice {
  words: string;
  choose: () => void;
}

interface Props {
  choices: Choice[];
  beside: Element;
  /** The places that can still be clicked, which the menu should not cover. If there are none, it takes the focus. */
  keepClear: Element[];
}

const GAP = 6;

/** The corner for a menu of this size that covers least of some places, and is on the screen. */
function bestCorner(
  { width, height }: DOMRect,
  near: DOMRect,
  places: DOMRect[],
): { left: number; top: number } {
  const centred = { left: near.left + (near.width - width) / 2, top: near.top + (near.height - height) / 2 };
  const lowest = Math.max(near.bottom, ...places.map(({ bottom }) => bottom));
  const corners = [
    { ...centred, top: near.bottom + GAP },
    { ...centred, top: near.top - height - GAP },
    { ...centred, left: near.right + GAP },
    { ...centred, left: near.left - width - GAP },
    { ...centred, top: lowest + GAP },
  ].map(({ left, top }) => ({
    left: Math.max(GAP, Math.min(left, innerWidth - width - GAP)),
    top: Math.max(GAP, Math.min(top, innerHeight - height - GAP)),
  }));
  const covered = ({ left, top }: { left: number; top: number }): number =>
    [near, ...places].filter(
      (box) => box.left < left + width && box.right > left && box.top < top + height && box.bottom > top,
    ).length;
  return corners.reduce((best, corner) => (covered(corner) < covered(best) ? corner : best));
}

export function Chooser({ choices, beside, keepClear }: Props): JSX.Element {
  const menu = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = menu.current;
    if (!element) return;
    const places = keepClear.map((place) => place.getBoundingClientRect());
    const { left, top } = bestCorner(element.getBoundingClientRect(), beside.getBoundingClientRect(), places);
    Object.assign(element.style, { left: `${left}px`, top: `${top}px` });
    if (keepClear.length === 0) element.querySelector("button")?.focus({ preventScroll: true });
  }, [beside, choices.length]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const buttons = [...(menu.current?.querySelectorAll("button") ?? [])];
    const next = afterArrow(event, event.target as HTMLButtonElement, buttons);
    if (next) event.preventDefault();
    next?.focus();
  };
  return (
    <div id="chooser" class="menu" role="group" aria-label="Choose" ref={menu} onKeyDown={onKeyDown}>
      {choices.map(({ words, choose }, index) => (
        <button key={index} onClick={choose}>
          {words}
        </button>
      ))}
    </div>
  );
}
