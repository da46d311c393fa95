// The board, played by mouse, touch or keyboard.
//
// The board is one stop of the Tab key, and keeps the focus through a whole game. The arrows move a cursor
// among the places that can be clicked next.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { workers } from "../engine/client.ts";
import { ignoreFailure } from "../engine/faults.ts";
import type { Edit, Move } from "../engine/protocol.ts";
import { afterArrow } from "../parts/arrows.ts";
import { drawn, goodMoves, isEditingBoard } from "../state.ts";
import { type Choice, Chooser } from "./Chooser.tsx";
import { applyEdit, askOfTurn, board, makeMove, seatToMove } from "./match.ts";
import { type Mark, showMarks, showPicture, targetOf, targets } from "./picture.ts";
import { afterClick, choicesAfter } from "./routes.ts";
import { hintedMove } from "./Status.tsx";

/** The clicks so far of a move or an edit. They count only for the board that they were made on. */
interface Picking {
  on: unknown;
  picked: string[];
  edits?: Edit[];
  /** Whether the last click was on a place where no move starts. */
  isMiss?: boolean;
}

/** The library names an upright cut with `x`, and a level one with `y`. */
const IS_A_CUT = /\.[xy]/;

const NO_MOVES: Move[] = [];

const placeAt = ({ target }: Event): string | undefined => (target as SVGElement).dataset.place;

export function BoardView(): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const pressed = useRef<string>(undefined);
  const [picking, setPicking] = useState<Picking>();
  const [cursor, setCursor] = useState<string>();

  const current = board.value;
  const isEditing = isEditingBoard.value && current !== undefined;
  const moves = seatToMove.value === "person" && current ? current.moves : NO_MOVES;
  const on = isEditing ? current : moves;
  const { picked = [], edits, isMiss } = picking?.on === on ? picking : {};
  const { complete, next } = useMemo(() => choicesAfter(picked, moves), [picking, moves]);
  /** The places at which a click can start a move, or a drag can end. */
  const firstTwoPlaces = useMemo(
    () => new Set(moves.flatMap(({ routes }) => routes.flatMap((route) => route.slice(0, 2)))),
    [moves],
  );
  const good = goodMoves.value instanceof Set ? goodMoves.value : undefined;
  const isLive = (target: SVGElement): boolean =>
    isEditing || next.has(target.dataset.place ?? "") || picked.includes(target.dataset.place ?? "");
  const liveTargets = (): SVGElement[] => (frame.current ? targets(frame.current).filter(isLive) : []);
  const cursorTarget = (): SVGElement | undefined => {
    const live = liveTargets();
    return live.find(({ dataset }) => dataset.place === cursor) ?? live[0];
  };

  const picture = drawn.value.board?.picture ?? "";
  useLayoutEffect(() => void (frame.current && showPicture(frame.current, picture)), [picture]);
  useLayoutEffect(() => {
    if (!frame.current) return;
    for (const target of targets(frame.current)) {
      target.setAttribute("aria-disabled", String(!isLive(target)));
      // A line to cut along lies over the cells beside it. If no move uses it, clicks go through to them.
      const place = target.dataset.place ?? "";
      target.classList.toggle("dead", IS_A_CUT.test(place) && !isLive(target) && !firstTwoPlaces.has(place));
    }
    const underCursor = cursorTarget();
    if (underCursor) frame.current.setAttribute("aria-activedescendant", underCursor.id);
    else frame.current.removeAttribute("aria-activedescendant");
    const markOfNext = (through: Move[]): Mark =>
      through.some(({ number }) => good?.has(number)) ? "good" : picked.length > 0 ? "next" : "open";
    // Any cell of a column drops a disc into it, but only the cell where the disc lands is marked.
    const isWorthMarking = ([place, through]: [string, Move[]]): boolean =>
      picked.length > 0 || through.some(({ routes: [first = []] }) => first.includes(place));
    const all = (places: (string | undefined)[], mark: Mark): [string, Mark][] =>
      places.map((place) => [place ?? "", mark]);
    showMarks(frame.current, [
      ...all(hintedMove.peek()?.routes[0] ?? [], "hinted"),
      ...[...next]
        .filter(isWorthMarking)
        .map(([place, through]): [string, Mark] => [place, markOfNext(through)]),
      ...all(picked, "picked"),
      ...all([underCursor?.dataset.place], "cursor"),
    ]);
  }, [picture, next, good, cursor, isEditing, hintedMove.value]);

  const offerEdits = async (place: string): Promise<void> => {
    const found = await askOfTurn<Edit[]>(workers.board, { edits: place }).catch(ignoreFailure);
    if (board.peek() !== current || !found) return;
    if (found.length === 1 && found[0]) applyEdit(found[0]);
    else setPicking({ on, picked: [place], edits: found });
  };

  /** Takes some clicks in order. A drag is two. */
  const click = (...places: string[]): void => {
    const last = places.at(-1) ?? "";
    setCursor(last);
    if (isEditing) return picked[0] === last ? setPicking(undefined) : void offerEdits(last);
    let soFar = picked;
    for (const place of places) {
      const result = afterClick(soFar, place, moves);
      if (!Array.isArray(result)) return makeMove(result.number);
      soFar = result;
    }
    setPicking({ on, picked: soFar, isMiss: moves.length > 0 && picked.length === 0 && soFar.length === 0 });
  };

  const onPointerUp = (event: PointerEvent): void => {
    const [from, to] = [pressed.current, placeAt(event)];
    if (event.button !== 0 || from === undefined || to === undefined || from === to || isEditing) return;
    const route = picked.at(-1) === from ? picked : [...picked, from];
    if (choicesAfter(route, moves).next.has(to)) click(...route.slice(picked.length), to);
  };

  const onClick = (event: MouseEvent): void => {
    const place = placeAt(event);
    if (place !== undefined) click(place);
    // A drag ends in a click on the picture as a whole.
    else if (pressed.current === undefined) setPicking(undefined);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const from = cursorTarget();
    if (!from) return;
    const to = afterArrow(event, from, liveTargets());
    if (to) setCursor(to.dataset.place);
    else if (event.key === "Enter" || event.key === " ") click(from.dataset.place ?? "");
    else return;
    event.preventDefault();
  };

  const close = (): void => {
    setPicking(undefined);
    frame.current?.focus({ preventScroll: true });
  };
  const choice = (words: string, act: () => void): Choice => ({ words, choose: () => (close(), act()) });
  const choices = [
    ...complete.map(({ words, number }) =>
      choice(`${good?.has(number) ? "✓ " : ""}${next.size > 0 ? "Stop here: " : ""}${words}`, () =>
        makeMove(number),
      ),
    ),
    ...(edits ?? []).map((edit) => choice(edit.words, () => applyEdit(edit))),
    ...(edits?.length === 0 ? [choice("This cannot be changed", () => {})] : []),
  ];
  const beside = frame.current && targetOf(frame.current, picked.at(-1) ?? "");

  return (
    <div id="stage" onKeyDown={(event) => event.key === "Escape" && close()}>
      <div
        id="board"
        class={drawn.value.fault ? "suspended" : current?.mover}
        role="application"
        aria-roledescription="board"
        aria-label={`Board: ${current?.position ?? ""}`}
        aria-describedby="turn"
        aria-busy={!current}
        tabIndex={0}
        ref={frame}
        onPointerDown={(event) => (pressed.current = placeAt(event))}
        onPointerUp={onPointerUp}
        onClick={onClick}
        onKeyDown={onKeyDown}
      />
      <p id="miss" role="status">
        {isMiss && <span key={cursor}>No move starts there. Try a marked place.</span>}
      </p>
      {beside && choices.length > 0 && (
        <Chooser
          choices={choices}
          beside={beside}
          keepClear={liveTargets().filter((target) => next.has(target.dataset.place ?? ""))}
        />
      )}
    </div>
  );
}
