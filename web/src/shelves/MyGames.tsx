// The games that are saved in this browser, each with its earlier versions.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { open, openingOf, remove, rename, restore } from "../keeping/documents.ts";
import { allSaved, nameIn, type Saved } from "../keeping/storage.ts";
import { storageVersion, work } from "../state.ts";

const LINES_IN_A_PREVIEW = 3;

const when = (time: number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function Preview({ text }: { text: string }): JSX.Element {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const code = lines.filter((line) => !line.trimStart().startsWith("#"));
  return (
    <pre class="preview">{(code.length > 0 ? code : lines).slice(0, LINES_IN_A_PREVIEW).join("\n")}</pre>
  );
}

function Row({ game, onDelete }: { game: Saved; onDelete: () => void }): JSX.Element {
  const [isDeleting, setIsDeleting] = useState(false);
  const name = game.name ?? nameIn(game.text);
  return (
    <li>
      <header>
        <input
          aria-label="Name"
          title="Rename"
          defaultValue={name}
          onChange={(event) => rename(game, event.currentTarget.value)}
        />
        <span class="quiet">{game.id === work.value.id ? "Open now" : when(game.time)}</span>
      </header>
      <Preview text={game.text} />
      <div class="chips">
        <button class="small primary" onClick={() => open(openingOf(game))}>
          Open
        </button>
        <button class="small" onClick={() => setIsDeleting(!isDeleting)}>
          {isDeleting ? "Keep it" : "Delete"}
        </button>
        {isDeleting && (
          <button class="small danger" onClick={onDelete}>
            Delete for good
          </button>
        )}
      </div>
      {game.versions.length > 0 && (
        <details>
          <summary>Earlier versions ({game.versions.length})</summary>
          {game.versions.toReversed().map(({ text, time }) => (
            <div key={text} class="version">
              <span class="quiet">
                {when(time)}, {text.trimEnd().split("\n").length} lines
              </span>
              <button class="small" onClick={() => restore(game, text)}>
                Restore
              </button>
              <Preview text={text} />
            </div>
          ))}
        </details>
      )}
    </li>
  );
}

export function MyGames(): JSX.Element {
  const introduction = useRef<HTMLParagraphElement>(null);
  // The list is read again whenever the storage changes, and keeps the order in which it opened.
  void storageVersion.value;
  const [order] = useState(() => allSaved().map(({ id }) => id));
  const games = allSaved().toSorted((a, b) => order.indexOf(a.id) - order.indexOf(b.id));
  const deleteGame = (game: Saved): void => {
    introduction.current?.focus();
    remove(game);
  };
  return (
    <>
      <p class="quiet" ref={introduction} tabIndex={-1} autofocus>
        Whatever you change is saved here, in this browser only. Download a game to keep it elsewhere.
      </p>
      {games.length === 0 && <p class="empty">Nothing is saved yet.</p>}
      <ul class="saved">
        {games.map((game) => (
          <Row key={game.id} game={game} onDelete={() => deleteGame(game)} />
        ))}
      </ul>
    </>
  );
}
