// Making a table fit its card, so that no cell is cut off and no number is broken.
//
// A table of results that is too wide is set as several *bands*, one under another, each with the column of labels.

/** A cell with more characters than this may wrap. Any other stays on one line. */
const LONGEST_UNBROKEN = 16;

/** The style sheet's `border-spacing`, in pixels. */
const SPACING = 2;

type Grid = HTMLTableCellElement[][];

const gridOf = (table: HTMLTableElement): Grid => [...table.rows].map((row) => [...row.cells]);

function tableOf(grid: Grid, className: string): HTMLTableElement {
  const table = Object.assign(document.createElement("table"), { className });
  for (const cells of grid) table.insertRow().append(...cells);
  return table;
}

/** A strip comes already wrapped, as pairs of rows. This joins them into one pair, to be wrapped afresh. */
function unwrapped(strip: HTMLTableElement): HTMLTableElement {
  const rows = gridOf(strip);
  const joined = (parity: number): HTMLTableCellElement[] =>
    rows
      .filter((_, index) => index % 2 === parity)
      .flatMap((cells, index) => cells.slice(Math.min(index, 1)));
  const table = tableOf([joined(0), joined(1)], strip.className);
  strip.replaceWith(table);
  return table;
}

function splitIntoBands(table: HTMLTableElement, room: number): void {
  const grid = gridOf(table);
  const [labelWidth = 0, ...widths] = (grid[0] ?? []).map((cell) => cell.getBoundingClientRect().width);
  if (table.offsetWidth <= room || widths.length < 2) return;
  // Bands have equally many columns, so that a pattern with that period lines up.
  const most = Math.max(Math.floor((room - labelWidth) / (Math.max(...widths) + SPACING)), 1);
  const columns = Math.ceil(widths.length / Math.ceil(widths.length / most));
  // With equal widths too, the columns of one band stand under those of another.
  if (table.className === "strip")
    for (const cell of grid[0]?.slice(1) ?? []) cell.style.minWidth = `${Math.max(...widths)}px`;
  const bands: HTMLTableElement[] = [];
  for (let start = 1; start <= widths.length; start += columns) {
    const labelOf = (cells: HTMLTableCellElement[]): HTMLTableCellElement[] =>
      cells
        .slice(0, 1)
        .map((label) => (start === 1 ? label : (label.cloneNode(true) as HTMLTableCellElement)));
    const rows = grid.map((cells) => [...labelOf(cells), ...cells.slice(start, start + columns)]);
    bands.push(tableOf(rows, table.className));
  }
  table.replaceWith(...bands);
}

/** Fits every table of an answer that has just been put into the page. */
export function fitTables(body: HTMLElement): void {
  for (const cell of body.querySelectorAll("td, th"))
    cell.classList.toggle("long", cell.textContent.length > LONGEST_UNBROKEN);
  // A row of any other table is read as one sentence, so it wraps or scrolls instead.
  for (const table of [...body.querySelectorAll<HTMLTableElement>("table:has([data-case])")])
    splitIntoBands(table.className === "strip" ? unwrapped(table) : table, body.clientWidth);
}
