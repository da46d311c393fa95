// The manual: its pages, a search, and examples that open in the editor. `manual.config.ts` builds it from docs/.
import manual from "embedded:manual";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { open } from "../keeping/documents.ts";
import { pane } from "../state.ts";
import { folded, wordsOf } from "./words.ts";

const MOST_RESULTS = 40;
const LONGEST_SMALL_WORD = 4;
const CHARACTERS_OF_CONTEXT = 150;

/** A page, and the id of a heading or a row in it. */
interface Location {
  page: string;
  anchor?: string;
}

interface Result extends Location {
  pageTitle: string;
  title: string;
  text: string;
}

const INDEX: Result[] = manual.flatMap(({ name, title, entries }) =>
  entries.map((entry) => ({ ...entry, page: name, pageTitle: title })),
);

/** The entries that have every word. First come those that are named so, and then those whose titles say so. */
function search(query: string): Result[] {
  const words = wordsOf(query);
  const hasAll = (text: string): boolean => words.every((word) => folded(text).includes(word));
  const isNamed = (title: string): boolean => title.split(/[(,]/)[0] === words.join(" ");
  const rank = ({ title }: Result): number => (isNamed(folded(title)) ? 0 : hasAll(title) ? 1 : 2);
  const found = INDEX.filter(({ title, text }) => hasAll(`${title} ${text}`));
  // A question in plain words is matched by any of its longer ones.
  if (found.length === 0 && words.length > 1)
    return [...new Set(words.filter((word) => word.length > LONGEST_SMALL_WORD).flatMap(search))].slice(
      0,
      MOST_RESULTS,
    );
  return found.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_RESULTS);
}

/** The part of an entry's text around the first word of a query. */
function context(text: string, query: string): string {
  const at = folded(text).indexOf(wordsOf(query)[0] ?? "");
  const start = at < CHARACTERS_OF_CONTEXT ? 0 : text.lastIndexOf(" ", at - CHARACTERS_OF_CONTEXT / 3);
  const end = start + 1.5 * CHARACTERS_OF_CONTEXT;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}

function Page({ location, go }: { location: Location; go: (location: Location) => void }): JSX.Element {
  const frame = useRef<HTMLElement>(null);
  const page = manual.find(({ name }) => name === location.page);
  useLayoutEffect(() => {
    const target =
      location.anchor && frame.current?.querySelector(`[id="${CSS.escape(`manual-${location.anchor}`)}"]`);
    frame.current?.querySelector(".found")?.classList.remove("found");
    if (!target) return frame.current?.scrollTo(0, 0);
    target.classList.add("found");
    target.scrollIntoView({ block: "start" });
    frame.current?.focus({ preventScroll: true });
  }, [location]);
  const onClick = (event: MouseEvent): void => {
    const {
      page: name,
      anchor,
      example,
    } = (event.target as Element).closest<HTMLElement>("a, button")?.dataset ?? {};
    if (example !== undefined)
      open({ text: page?.examples[Number(example)] ?? "" }, () => (pane.value = "answers"));
    if (name === undefined) return;
    event.preventDefault();
    go({ page: name, anchor });
  };
  return (
    <article
      class="page"
      ref={frame}
      tabIndex={0}
      aria-label={page?.title}
      onClick={onClick}
      dangerouslySetInnerHTML={{ __html: page?.html ?? "" }}
    />
  );
}

export function Manual(): JSX.Element {
  const [query, setQuery] = useState("");
  const [trail, setTrail] = useState<Location[]>([{ page: manual[0]?.name ?? "" }]);
  const location = trail.at(-1) ?? { page: "" };
  const go = (next: Location): void => {
    setTrail([...trail, next]);
    setQuery("");
  };
  const results = wordsOf(query).length > 0 ? search(query) : undefined;
  return (
    <div class="manual">
      <div class="row">
        <input
          type="search"
          autofocus
          value={query}
          aria-label="Search the manual"
          placeholder="Search for a word, such as mex or torus"
          onInput={(event) => setQuery(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && results?.[0] && go(results[0])}
        />
        <button
          aria-disabled={trail.length < 2}
          onClick={() => trail.length > 1 && setTrail(trail.slice(0, -1))}
        >
          Back
        </button>
      </div>
      <nav aria-label="Contents">
        {manual.map(({ name, title, entries }) => (
          <div key={name}>
            <button aria-current={name === location.page} onClick={() => go({ page: name })}>
              {title}
            </button>
            {name === location.page &&
              entries
                .filter(({ isChapter }) => isChapter)
                .map(({ anchor, title }) => (
                  <button key={anchor} class="chapter" onClick={() => go({ page: name, anchor })}>
                    {title}
                  </button>
                ))}
          </div>
        ))}
      </nav>
      {results ? (
        <div class="results">
          {results.length === 0 && <p class="empty">The manual does not mention that.</p>}
          {results.map((result) => (
            <button key={`${result.page} ${result.anchor}`} onClick={() => go(result)}>
              <strong>{result.title}</strong> <small>{result.pageTitle}</small>
              <span class="quiet">{context(result.text, query)}</span>
            </button>
          ))}
        </div>
      ) : (
        <Page location={location} go={go} />
      )}
    </div>
  );
}
