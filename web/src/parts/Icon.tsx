// The page's icons, as strokes on a square of 20 units.
import type { JSX } from "preact";

const PATHS = {
  undo: "M7.5 4 3.5 8l4 4M4 8h7.5a4.25 4.25 0 0 1 0 8.5H8",
  restart: "M5 4v12M16 4.5v11L8 10z",
  pause: "M7 4.5v11M13 4.5v11",
  play: "M6 4v12l10-6z",
  hint: "M8 17.5h4M7.5 14.5c0-2.5-2.5-3.5-2.5-7a5 5 0 0 1 10 0c0 3.5-2.5 4.5-2.5 7z",
  why: "M10 17.5a7.5 7.5 0 1 0 0-15 7.5 7.5 0 0 0 0 15zM7.8 8a2.2 2.2 0 1 1 3.2 2c-.7.4-1 .8-1 1.5M10 14v.01",
  edit: "m3.5 16.5.8-3.6L13.7 3.5l2.8 2.8-9.4 9.4zM11.7 5.5l2.8 2.8",
  close: "m5 5 10 10M15 5 5 15",
  send: "M10 16V4.5M5 9.5l5-5 5 5",
  download: "M10 3v9.5M6 8.5l4 4 4-4M4 16.5h12",
  enlarge: "M12 3.5h4.5V8M8 16.5H3.5V12M16.5 3.5l-5 5M3.5 16.5l5-5",
  menu: "M3.5 5.5h13M3.5 10h13M3.5 14.5h13",
  down: "m6 8 4 4 4-4",
  rules: "m7 6-4 4 4 4M13 6l4 4-4 4",
  board: "M3.5 3.5h13v13h-13zM10 3.5v13M3.5 10h13",
  answers: "M4 5.5h12M4 10h12M4 14.5h7",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="glyph" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
