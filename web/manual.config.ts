// Turns the pages of docs/ into the manual that the page shows, with an index for its search.
import { Marked, type Token, type Tokens } from "marked";
import { readdirSync, readFileSync } from "node:fs";

/** What a search can find: a heading with the text under it, or a row of a table that describes some code. */
export interface IndexEntry {
  anchor: string;
  title: string;
  text: string;
  isChapter: boolean;
}

export interface Page {
  name: string;
  title: string;
  html: string;
  entries: IndexEntry[];
  /** The program that each "Try it" opens. */
  examples: string[];
}

const DOCS = "../docs";
/** The pages that come first. Any other follows them, unless it is for those who work on upstar itself. */
const FIRST_PAGES = ["web", "tutorial", "language", "builtins", "games", "playing", "theory", "prove"];
const LEFT_OUT = ["architecture", "performance"];

function pageNames(): string[] {
  const all = readdirSync(DOCS).flatMap((file) => /^(.*)\.md$/.exec(file)?.[1] ?? []);
  return [...new Set([...FIRST_PAGES, ...all])].filter((name) => !LEFT_OUT.includes(name));
}

/** Markdown as the words that a reader sees. */
const plain = (markdown: string): string =>
  markdown
    .replace(/!?\[([^\]]*)\]\([^)\s]*\)/g, "$1")
    .replace(/```\w*|`|\*\*|\|?(-{3,}\|)+|\\(?=\|)/g, "")
    .replace(/(\s|<br>)+/g, " ")
    .trim();

/** The anchor of a heading, as the usual hosts of Markdown make it. */
const anchorOf = (heading: string): string =>
  plain(heading)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");

/** An example, after the latest earlier ones that define what it names. */
function withDefinitions(example: string, earlier: string[]): string {
  const defined = (text: string): string[] =>
    [...text.matchAll(/^(?:game|def|let) (\w+)/gm)].map((match) => match[1] ?? "");
  return earlier.reduceRight((text, other) => {
    const names = defined(other);
    const words = new Set(text.match(/\w+/g));
    const isNeeded =
      names.some((name) => words.has(name)) && !defined(text).some((name) => names.includes(name));
    return isNeeded ? `${other}\n\n${text}` : text;
  }, example);
}

function pageOf(name: string, names: string[]): Page {
  const entries: IndexEntry[] = [];
  const examples: string[] = [];
  const earlierExamples: string[] = [];
  const marked = new Marked({
    renderer: {
      heading({ tokens, text, depth }) {
        return `<h${depth + 2} id="manual-${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth + 2}>`;
      },
      link({ href, tokens }) {
        const words = this.parser.parseInline(tokens);
        if (href.startsWith("https:"))
          return `<a href="${href}" target="_blank" rel="noreferrer">${words}</a>`;
        const [, page = name, anchor = ""] = /^(?:([\w-]+)\.md)?(?:#(.*))?$/.exec(href) ?? [undefined, ""];
        return names.includes(page)
          ? `<a href="#" data-page="${page}" data-anchor="${anchor}">${words}</a>`
          : words;
      },
      image({ href, text }) {
        if (!href.endsWith(".svg")) return "";
        const data = readFileSync(`${DOCS}/${href}`).toString("base64");
        return `<img src="data:image/svg+xml;base64,${data}" alt="${text.replaceAll('"', "&quot;")}" />`;
      },
    },
  });

  const htmlOf = (token: Token): string => {
    const html = marked.parser([token]).replace("<pre>", '<pre tabindex="0">');
    const section = entries.findLast(({ anchor }) => !anchor.startsWith("row-"));
    if (token.type === "heading") {
      const { text, depth } = token as Tokens.Heading;
      entries.push({ anchor: anchorOf(text), title: plain(text), text: "", isChapter: depth === 2 });
    } else if (token.type === "table") {
      const rows = (token as Tokens.Table).rows.map((cells) => cells.map(({ text }) => text));
      const withAnchors = html.replace(/<tr>(?=\s*<td)/g, () => {
        const [first = "", ...rest] = rows.shift() ?? [];
        const anchor = `row-${entries.length}`;
        entries.push({ anchor, title: plain(first), text: plain(rest.join(" ")), isChapter: false });
        return `<tr id="manual-${anchor}">`;
      });
      return `<div class="table" tabindex="0">${withAnchors.replaceAll("<th></th>", "<td></td>")}</div>`;
    } else if (section) {
      section.text = `${section.text} ${plain(token.raw)}`.trim();
    }
    if (token.type !== "code" || (token as Tokens.Code).lang !== "cgt") return html;
    const { text } = token as Tokens.Code;
    examples.push(`${withDefinitions(text, earlierExamples)}\n`);
    earlierExamples.push(text);
    // The page has no files to read.
    if (/\buse "|graphs\("/.test(examples.at(-1) ?? "")) return html;
    return `<div class="example">${html}<button class="small" data-example="${examples.length - 1}">Try it</button></div>`;
  };

  const html = marked
    .lexer(readFileSync(`${DOCS}/${name}.md`, "utf8"))
    .map(htmlOf)
    .join("");
  return { name, title: entries[0]?.title ?? name, html, entries, examples };
}

export function manual(): Page[] {
  const names = pageNames();
  return names.map((name) => pageOf(name, names));
}
