// The editor of the program. It owns the text, and copies it to the state after each change.
//
// It closes no bracket by itself, so what is typed is exactly what is written.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, type ChangeSpec, ChangeSet, EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import type { Range } from "../engine/protocol.ts";
import { surveyNow, surveySoon } from "../program/surveying.ts";
import { edits, pane, text } from "../state.ts";
import { briefs } from "./briefs.ts";
import { help } from "./help.ts";
import { language } from "./language.ts";

/** Marks a change that was made in another tab, and so is saved already. */
const isFromAnotherTab = Annotation.define<boolean>();

/** It hears of each change that the user makes, with the number of characters that it removed. */
let onEdit: (removed: number) => void = () => {};

export function listenToEdits(listener: typeof onEdit): void {
  onEdit = listener;
}

function record({ docChanged, changes, state, transactions }: ViewUpdate): void {
  if (!docChanged) return;
  edits.push(changes.desc);
  text.value = state.doc.toString();
  let removed = 0;
  changes.iterChangedRanges((from, to) => (removed += to - from));
  if (!transactions.some((transaction) => transaction.annotation(isFromAnotherTab))) onEdit(removed);
  surveySoon();
}

const EXTENSIONS: Extension = [
  lineNumbers(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  history(),
  indentOnInput(),
  bracketMatching(),
  search({ top: true }),
  placeholder("game Heap(n) { move for k in 1..3 if k <= n -> Heap(n - k) }\noutcome(Heap(8))"),
  keymap.of([...defaultKeymap, ...searchKeymap, ...historyKeymap, ...lintKeymap]),
  language,
  help(() => ""),
  briefs,
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "Rules and questions", tabindex: "0" }),
  EditorView.updateListener.of(record),
];

export const view = new EditorView();

/** Starts on another program. The editor's own Undo does not go back to the one before. */
export function openText(doc: string): void {
  const { length } = view.state.doc;
  view.setState(EditorState.create({ doc, extensions: EXTENSIONS }));
  text.value = view.state.doc.toString();
  edits.push(ChangeSet.of({ from: 0, to: length, insert: view.state.doc }, length).desc);
  void surveyNow();
}

/** Changes the text as the user would, so that it is saved and can be undone. */
export function changeText(changes: ChangeSpec): void {
  const set = view.state.changes(changes);
  let end = 0;
  set.iterChangedRanges((_from, _to, _newFrom, newTo) => (end = newTo));
  view.dispatch({ changes: set, effects: EditorView.scrollIntoView(end) });
}

export function replaceText(insert: string): void {
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
}

/** Takes the text that another tab has given the same program. */
export function followText(insert: string): void {
  const changes = { from: 0, to: view.state.doc.length, insert };
  view.dispatch({ changes, annotations: isFromAnotherTab.of(true) });
}

export function lineAt(place: number): number {
  return view.state.doc.lineAt(Math.min(place, view.state.doc.length)).number;
}

export function select([anchor, head]: Range): void {
  pane.value = "rules";
  // On a narrow screen the editor is hidden until the page has been drawn again.
  requestAnimationFrame(() => {
    view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
    view.focus();
  });
}
