// The lessons. Each is a file of lessons/: a title, paragraphs as its opening comment, and then a program.
import { open, openingOf } from "../keeping/documents.ts";
import { saved } from "../keeping/storage.ts";
import { pane } from "../state.ts";

export interface Lesson {
  /** The name of its file, without its number. It is also the key of the user's changes to it. */
  name: string;
  title: string;
  paragraphs: string[];
  program: string;
}

const files = import.meta.glob<string>("./lessons/*.cgt", { query: "?raw", import: "default", eager: true });

export const LESSONS: Lesson[] = Object.entries(files).map(([path, file]) => {
  const end = file.indexOf("\n\n");
  const [title = "", ...paragraphs] = file.slice(0, end).replace(/^# ?/gm, "").split("\n\n");
  return { name: path.replace(/^.*\/\d+-|\.cgt$/g, ""), title, paragraphs, program: file.slice(end + 2) };
});

export const idOf = ({ name }: Lesson): string => `lesson-${name}`;

/** Opens a lesson, with whatever the user has made of its program. */
export function openLesson(lesson: Lesson): void {
  const changed = saved(idOf(lesson));
  const fresh = { id: idOf(lesson), name: `Lesson: ${lesson.title}`, text: lesson.program };
  open({ ...(changed ? openingOf(changed) : fresh), lesson: lesson.name }, () => (pane.value = "play"));
}
