// A button that opens a list of actions. The browser's popover closes it on Escape or on a click elsewhere.
import type { ComponentChildren, JSX, TargetedMouseEvent } from "preact";
import { useId, useRef } from "preact/hooks";

interface Props {
  id?: string;
  class?: string;
  /** The button's name, if its contents do not give one. */
  label?: string;
  items: [words: string, act: () => void][];
  children: ComponentChildren;
}

/** About the height of an item, in pixels. It only decides whether the list opens upward. */
const ITEM_HEIGHT = 44;

export function Menu({ id, class: className, label, items, children }: Props): JSX.Element {
  const listId = useId();
  const list = useRef<HTMLDivElement>(null);
  const placeList = ({ currentTarget }: TargetedMouseEvent<HTMLButtonElement>): void => {
    const { top, bottom, right } = currentTarget.getBoundingClientRect();
    const fitsBelow = bottom + items.length * ITEM_HEIGHT < innerHeight || top < innerHeight / 2;
    const edge = `${innerWidth - right}px`;
    const inset = fitsBelow
      ? `${bottom + 4}px ${edge} auto auto`
      : `auto ${edge} ${innerHeight - top + 4}px auto`;
    list.current?.style.setProperty("inset", inset);
  };
  const choose = (act: () => void): void => {
    list.current?.hidePopover();
    act();
  };
  return (
    <>
      <button
        id={id}
        class={className}
        aria-label={label}
        title={label}
        popovertarget={listId}
        onClick={placeList}
      >
        {children}
      </button>
      <div id={listId} class="menu" popover="auto" ref={list}>
        {items.map(([words, act]) => (
          <button key={words} onClick={() => choose(act)}>
            {words}
          </button>
        ))}
      </div>
    </>
  );
}
