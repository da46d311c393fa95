// An error or a warning: its message, each of its places in its line, and its help.
import type { JSX } from "preact";
import { lineAt, select } from "../editor/editor.ts";
import type { Fault, Place } from "../engine/protocol.ts";
import { Prose } from "../parts/Prose.tsx";
import { rangeNow } from "../program/basis.ts";
import { program, type Program } from "../state.ts";

interface Props {
  fault: Fault;
  /** The program that the fault's places in the rules refer to. */
  under: Program;
  kind?: "warning" | "waiting";
}

const asSentence = (text: string): string => text.replace(/^(?!upstar)[a-z]/, (first) => first.toUpperCase());

function Excerpt({ place, under }: { place: Place; under: Program }): JSX.Element {
  const { source, range, before, marked, after, label } = place;
  // The line's number is worked out again whenever the program has changed.
  void program.value;
  return (
    <div class="excerpt">
      {source === "rules" && (
        <button class="link" onClick={() => select(rangeNow(range, under))}>
          Line {lineAt(rangeNow(range, under)[0])}
        </button>
      )}
      {source !== "rules" && source !== "input" && <span class="quiet">In the {source}</span>}
      {label && <span class="quiet"> {label}</span>}
      <code>
        {before}
        <mark>{marked}</mark>
        {after}
      </code>
    </div>
  );
}

export function FaultView({ fault, under, kind }: Props): JSX.Element {
  const { message, isLimit, notes, help } = fault;
  // A statement that waits is shown above its fault, so only the place of the mistake adds anything.
  const places = kind === "waiting" ? fault.places.slice(1) : fault.places;
  return (
    <div class={`fault ${kind ?? (isLimit ? "limit" : "error")}`}>
      <p class="message">
        <Prose text={asSentence(message)} />
      </p>
      {places.map((place, index) => (
        <Excerpt key={index} place={place} under={under} />
      ))}
      {[...notes, ...(help === null ? [] : [help])].map((note, index) => (
        <p key={index} class="note">
          <Prose text={asSentence(note)} />
        </p>
      ))}
    </div>
  );
}
