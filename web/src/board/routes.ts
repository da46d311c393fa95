// From the places that a person has clicked to the move that they mean.
//
// Each move has *routes*, which are lists of places to click in order. A move is made when the clicks so far
// are one of its routes, and are not the start of any route to another position.
import type { Move } from "../engine/protocol.ts";

export interface Choices {
  /** The moves that the clicks complete. Of those that lead to one position, only the first is listed. */
  complete: Move[];
  /** Each place that can be clicked next, with the moves that go on through it. */
  next: Map<string, Move[]>;
}

export function choicesAfter(picked: string[], moves: Move[]): Choices {
  const choices: Choices = { complete: [], next: new Map() };
  for (const move of moves) {
    for (const route of move.routes) {
      if (!picked.every((place, index) => route[index] === place)) continue;
      const place = route[picked.length];
      if (place !== undefined) {
        if (!choices.next.has(place)) choices.next.set(place, []);
        choices.next.get(place)?.push(move);
      } else if (!choices.complete.some(({ result }) => result === move.result)) {
        choices.complete.push(move);
      }
    }
  }
  return choices;
}

/** What one more click leads to: a move, or the places that are picked from now on. */
export function afterClick(picked: string[], place: string, moves: Move[]): Move | string[] {
  const before = choicesAfter(picked, moves);
  if (!before.next.has(place)) {
    // A second click on a place takes the move that ends there, and otherwise takes the click back.
    if (picked.at(-1) === place)
      return before.complete.length === 1 && before.complete[0] ? before.complete[0] : picked.slice(0, -1);
    // A click elsewhere starts again. It only picks, since it may be a slip in the move that was under way.
    return choicesAfter([], moves).next.has(place) ? [place] : [];
  }
  const route = [...picked, place];
  const { complete, next } = choicesAfter(route, moves);
  const [move] = complete;
  const rivals = [...complete, ...[...next.values()].flat()];
  return move && rivals.every(({ result }) => result === move.result) ? move : route;
}
