// Colours and indentation. The keywords are those of the grammar for VS Code.
import { HighlightStyle, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import grammar from "../../../editors/vscode/cgt.tmLanguage.json";

const wordsOf = (rule: { match: string }): string[] =>
  /\(([a-z|]+)\)/.exec(rule.match)?.[1]?.split("|") ?? [];
const { reserved, opening, inline } = grammar.repository;
const KEYWORDS_ANYWHERE = new Set([...wordsOf(reserved), ...wordsOf(inline)]);
const KEYWORDS_AT_A_START = new Set(wordsOf(opening));

const parser = StreamLanguage.define<{ isInText: boolean; depth: number }>({
  startState: () => ({ isInText: false, depth: 0 }),
  languageData: { commentTokens: { line: "#" }, indentOnInput: /^\s*[}\])]$/ },
  token(stream, state) {
    if (state.isInText || stream.eat(/["“”]/)) {
      state.isInText = !stream.match(/^[^"“”]*["“”]/);
      if (state.isInText) stream.skipToEnd();
      return "string";
    }
    if (stream.match(/^'.'/u)) return "string";
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match("->")) return "operator";
    if (stream.match(/^\d+/)) return "number";
    if (!stream.match(/^\w+/)) {
      const sign = stream.next() ?? " ";
      if ("{[(".includes(sign)) state.depth++;
      if ("}])".includes(sign)) state.depth = Math.max(state.depth - 1, 0);
      return null;
    }
    const word = stream.current();
    const startsALine = /(^|[{;])\s*(assume\s+)?$/.test(stream.string.slice(0, stream.start));
    if (KEYWORDS_ANYWHERE.has(word) || (startsALine && KEYWORDS_AT_A_START.has(word))) return "keyword";
    return /^[A-Z]/.test(word) ? "typeName" : null;
  },
  indent({ isInText, depth }, textAfter, { unit }) {
    return isInText ? null : Math.max(depth - Number(/^[}\])]/.test(textAfter)), 0) * unit;
  },
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--keyword)", fontWeight: "600" },
  { tag: tags.string, color: "var(--string)" },
  { tag: tags.number, color: "var(--number)" },
  { tag: tags.typeName, color: "var(--name)" },
  { tag: tags.operator, whiteSpace: "nowrap" },
  { tag: tags.comment, color: "var(--quiet)" },
]);

export const language: Extension = [parser, syntaxHighlighting(colours), indentUnit.of("  ")];
