// An answer at its full size, which can be zoomed and dragged.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";

const STEP = 1.25;
const SMALLEST = 0.05;
const LARGEST = 4;

export function Enlarged({ html }: { html: string }): JSX.Element {
  const [zoom, setZoom] = useState(1);
  const frame = useRef<HTMLDivElement>(null);
  const zoomTo = (wanted: number): void => setZoom(Math.min(Math.max(wanted, SMALLEST), LARGEST));
  const fit = (): void => {
    const contents = frame.current?.firstElementChild?.getBoundingClientRect();
    if (frame.current && contents) zoomTo((zoom * frame.current.clientWidth) / contents.width);
  };
  const drag = ({ buttons, pointerType, movementX, movementY }: PointerEvent): void => {
    if (buttons === 1 && pointerType === "mouse") frame.current?.scrollBy(-movementX, -movementY);
  };
  return (
    <>
      <div class="chips">
        <button onClick={() => zoomTo(zoom / STEP)}>Zoom out</button>
        <button onClick={() => zoomTo(zoom * STEP)}>Zoom in</button>
        <button onClick={fit}>Fit</button>
        <output>{Math.round(zoom * 100)}%</output>
      </div>
      <div id="enlarged" ref={frame} role="group" aria-label="The answer" tabIndex={0} onPointerMove={drag}>
        <div class="body" style={{ zoom: String(zoom) }} dangerouslySetInnerHTML={{ __html: html }} />
      </div>
    </>
  );
}
