// The built-in games, and the templates for a new one.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { FaultView } from "../answers/FaultView.tsx";
import { view } from "../editor/editor.ts";
import { workers } from "../engine/client.ts";
import { faultOf } from "../engine/faults.ts";
import type { BuiltInGame, Fault } from "../engine/protocol.ts";
import { open } from "../keeping/documents.ts";
import { pane, program } from "../state.ts";
import { folded, wordsOf } from "./words.ts";
import board from "./templates/board.cgt?raw";
import graph from "./templates/graph.cgt?raw";
import heaps from "./templates/heaps.cgt?raw";

const KINDS = {
  endings: "Lines, races and other endings",
  boards: "Strips and boards",
  scores: "Scores and extra turns",
  graphs: "Graphs",
  heaps: "Heaps",
};

/** Each template borrows the picture of a built-in game of its kind. */
const TEMPLATES = [
  { title: "Heaps", words: "Take counters from a heap, or split it.", like: "Nim", text: heaps },
  { title: "A board", words: "Draw each move as a picture, before and after.", like: "Clobber", text: board },
  { title: "A graph", words: "Colour or remove vertices and edges.", like: "Snort", text: graph },
  { title: "Blank", words: "Start from an empty page.", like: "", text: "" },
];

const games = signal<BuiltInGame[] | Fault>([]);

function useGames(): BuiltInGame[] {
  const known = Array.isArray(games.value) ? games.value : [];
  useEffect(() => {
    if (known.length > 0) return;
    workers.board.request<BuiltInGame[]>({ op: "gallery" }).then(
      (found) => (games.value = found),
      (error: unknown) => (games.value = faultOf(error) ?? []),
    );
  }, []);
  return known;
}

interface TileProps {
  title: string;
  words: string;
  picture: string | undefined;
  choose: () => void;
}

function Tile({ title, words, picture = "", choose }: TileProps): JSX.Element {
  return (
    <button class="tile" onClick={choose}>
      <span class="picture" aria-hidden="true" dangerouslySetInnerHTML={{ __html: picture }} />
      <strong>{title}</strong> <span class="quiet">{words.replaceAll("`", "")}</span>
    </button>
  );
}

export function NewGame(): JSX.Element {
  const known = useGames();
  const write = (): void => {
    pane.value = "rules";
    requestAnimationFrame(() => view.focus());
  };
  return (
    <div class="tiles">
      {TEMPLATES.map(({ title, words, like, text }) => (
        <Tile
          key={title}
          title={title}
          words={words}
          picture={known.find((game) => game.title === like)?.picture}
          choose={() => open({ text }, write)}
        />
      ))}
    </div>
  );
}

export function Gallery(): JSX.Element {
  const known = useGames();
  const [query, setQuery] = useState("");
  const mentions = (text: string): boolean => wordsOf(query).every((word) => folded(text).includes(word));
  const found = known.filter(({ title, rules, kind }) => mentions(`${title} ${rules} ${kind}`));
  const rank = ({ title }: BuiltInGame): number =>
    folded(title) === wordsOf(query).join(" ") ? 0 : mentions(title) ? 1 : 2;
  const isSearching = wordsOf(query).length > 0;
  const shelves: [string, BuiltInGame[]][] = isSearching
    ? [["Found", found.sort((a, b) => rank(a) - rank(b))]]
    : Object.entries(KINDS).map(([kind, heading]) => [heading, known.filter((game) => game.kind === kind)]);
  const play = ({ title, program: text }: BuiltInGame): void =>
    open({ text, name: title }, () => (pane.value = "play"));
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || !isSearching || !found[0]) return;
    // The focus goes back to the Gallery button, which this key would then press.
    event.preventDefault();
    play(found[0]);
  };
  return (
    <>
      <input
        type="search"
        autofocus
        aria-label="Search the gallery"
        placeholder="Search for a game, such as hex or coins"
        onInput={(event) => setQuery(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {!Array.isArray(games.value) && <FaultView fault={games.value} under={program.value} />}
      {known.length > 0 && found.length === 0 && <p class="empty">No built-in game mentions that.</p>}
      {shelves
        .filter(([, shelf]) => shelf.length > 0)
        .map(([heading, shelf]) => (
          <section key={heading}>
            <h3>{heading}</h3>
            <div class="tiles">
              {shelf.map((game) => (
                <Tile
                  key={game.title}
                  title={game.title}
                  words={game.rules}
                  picture={game.picture}
                  choose={() => play(game)}
                />
              ))}
            </div>
          </section>
        ))}
    </>
  );
}
