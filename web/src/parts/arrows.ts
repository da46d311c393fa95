// Moving among things on the screen with the arrow keys.

const DIRECTIONS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** A step to the side counts this many times a step ahead, so that an arrow keeps to its row or column. */
const COST_OF_A_SIDESTEP = 3;

function centreOf(thing: Element): [number, number] {
  const { x, y, width, height } = thing.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** The nearest thing in the direction of a key, or `from` if there is none. It is nothing for any other key. */
export function afterArrow<T extends Element>(event: KeyboardEvent, from: T, all: T[]): T | undefined {
  const direction = DIRECTIONS[event.key];
  if (!direction || event.altKey || event.ctrlKey || event.metaKey) return undefined;
  const [x, y] = centreOf(from);
  const distances = all.map((other) => {
    const [otherX, otherY] = centreOf(other);
    const ahead = (otherX - x) * direction[0] + (otherY - y) * direction[1];
    const aside = (otherX - x) * direction[1] + (otherY - y) * direction[0];
    return ahead < 1 ? Infinity : ahead + COST_OF_A_SIDESTEP * Math.abs(aside);
  });
  const least = distances.reduce((a, b) => Math.min(a, b), Infinity);
  return least === Infinity ? from : all[distances.indexOf(least)];
}
