// The picture of the board in the page: replacing it with pieces that glide, and marking places on it.
//
// The library's SVG has a transparent shape for each place that can be clicked. Its `data-x`, `data-y` and
// `data-r` give a circle inside the place. Each piece has a `data-piece`, which it keeps when it moves.

const SVG = "http://www.w3.org/2000/svg";
const MILLISECONDS_TO_GLIDE = 220;

/** A small board is enlarged by no more than this. */
const LARGEST_SCALE = 2.4;

/** The kinds of mark, each with its radius as a share of the place's. */
const RADII = { open: 0.16, next: 0.34, picked: 1, hinted: 1, cursor: 1.1, good: 0.42 };

/** No mark is smaller than this, in the picture's units. */
const LEAST_RADIUS = 3;

/** A dot would hide a piece or a number, so a place that has one gets a ring of this share instead. */
const RADIUS_OF_A_RING = 1.04;

export type Mark = keyof typeof RADII;

export const targets = (frame: Element): SVGElement[] => [
  ...frame.querySelectorAll<SVGElement>("[data-place]"),
];

export const targetOf = (frame: Element, place: string): SVGElement | undefined =>
  targets(frame).find((target) => target.dataset.place === place);

const pieces = (frame: Element): SVGGraphicsElement[] => [
  ...frame.querySelectorAll<SVGGraphicsElement>("[data-piece]"),
];

function centreOf(piece: SVGGraphicsElement): [number, number] {
  const { x, y, width, height } = piece.getBBox();
  return [x + width / 2, y + height / 2];
}

/** Replaces the picture. Pieces that have moved glide to their new places, and new ones fade in. */
export function showPicture(frame: Element, markup: string): void {
  const before = new Map(pieces(frame).map((piece) => [piece.dataset.piece, centreOf(piece)]));
  const wasEmpty = frame.childElementCount === 0;
  frame.innerHTML = markup;
  const svg = frame.querySelector("svg");
  if (!svg) return;
  svg.style.maxWidth = `${svg.viewBox.baseVal.width * LARGEST_SCALE}px`;
  svg.style.maxHeight = `${svg.viewBox.baseVal.height * LARGEST_SCALE}px`;
  svg.removeAttribute("role");
  targets(frame).forEach((target, index) => {
    target.id = `place-${index}`;
    target.setAttribute("role", "button");
    target.setAttribute("aria-label", target.dataset.name ?? "");
  });
  if (wasEmpty || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const timing = { duration: MILLISECONDS_TO_GLIDE, easing: "ease-out" };
  for (const piece of pieces(frame)) {
    const from = before.get(piece.dataset.piece);
    const [x, y] = centreOf(piece);
    if (!from) piece.animate({ opacity: [0, 1] }, timing);
    else if (from[0] !== x || from[1] !== y)
      piece.animate({ translate: [`${from[0] - x}px ${from[1] - y}px`, "0 0"] }, timing);
  }
}

function shape(name: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

/** Draws marks over places, in the place of any earlier ones. The places of a hint are joined in order. */
export function showMarks(frame: Element, marks: [place: string, mark: Mark][]): void {
  const byPlace = new Map(targets(frame).map(({ dataset }) => [dataset.place, dataset]));
  const layer = shape("g", { class: "marks" });
  const hinted: string[] = [];
  const boxes = [...frame.querySelectorAll<SVGGraphicsElement>("[data-piece], text")].map((each) =>
    each.getBBox(),
  );
  const isOccupied = (x: number, y: number, r: number): boolean =>
    boxes.some((box) => Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y) < r / 2);
  for (const [place, mark] of marks) {
    const circle = byPlace.get(place);
    if (!circle) continue;
    const [x, y, room] = [Number(circle.x), Number(circle.y), Number(circle.r)];
    const isRing = (mark === "open" || mark === "next") && isOccupied(x, y, room);
    const r = Math.max(room * (isRing ? RADIUS_OF_A_RING : RADII[mark]), LEAST_RADIUS);
    layer.append(
      shape("circle", { class: isRing ? `${mark} ring` : mark, cx: x, cy: y, r, "data-at": place }),
    );
    if (mark === "hinted") hinted.push(`${x},${y}`);
    if (mark === "good") {
      const points = `${x - r / 2},${y} ${x - r / 8},${y + r / 2.6} ${x + r / 2},${y - r / 2.6}`;
      layer.append(shape("polyline", { class: "tick", points }));
    }
  }
  if (hinted.length > 1) layer.prepend(shape("polyline", { class: "hinted", points: hinted.join(" ") }));
  frame.querySelector(".marks")?.remove();
  frame.querySelector("svg")?.append(layer);
}
