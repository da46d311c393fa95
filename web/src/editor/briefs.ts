// Short answers, at the ends of their lines. The style sheet draws them from an attribute, so they are not
// text of the editor, and neither typing nor copying can pick them up.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** Replaces the short answers. Each comes with the place where its question ends. */
export const setBriefs = StateEffect.define<[end: number, answer: string][]>();

export const briefs = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(shown, { effects, changes, state }) {
    const latest = effects.findLast((effect) => effect.is(setBriefs));
    if (!latest?.is(setBriefs)) return shown.map(changes);
    const byLine = Map.groupBy(latest.value, ([end]) => state.doc.lineAt(end).from);
    const decorations = [...byLine].map(([start, answers]) => {
      const brief = answers.map(([, answer]) => answer).join("; ");
      return Decoration.line({ attributes: { "data-brief": brief } }).range(start);
    });
    return Decoration.set(decorations, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});
