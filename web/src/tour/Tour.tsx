// The lesson that is open, and the list of lessons.
import type { JSX } from "preact";
import { replaceText } from "../editor/editor.ts";
import { leaveLesson } from "../keeping/documents.ts";
import { saved } from "../keeping/storage.ts";
import { Icon } from "../parts/Icon.tsx";
import { Prose } from "../parts/Prose.tsx";
import { dialog, text, work } from "../state.ts";
import { idOf, LESSONS, openLesson } from "./lessons.ts";

function leave(): void {
  document.getElementById("name")?.focus();
  leaveLesson();
}

export function LessonPanel(): JSX.Element | null {
  const index = LESSONS.findIndex(({ name }) => name === work.value.lesson);
  const [previous, lesson, next] = [LESSONS[index - 1], LESSONS[index], LESSONS[index + 1]];
  if (!lesson) return null;
  return (
    <section id="lesson" aria-label="Lesson">
      <header>
        <h2>{lesson.title}</h2>
        <button class="icon" aria-label="Leave the tour" title="Leave the tour" onClick={leave}>
          <Icon name="close" />
        </button>
      </header>
      <div key={lesson.name} class="words" role="group" aria-label="Text of the lesson" tabIndex={0}>
        {lesson.paragraphs.map((paragraph) => (
          <p key={paragraph}>
            <Prose text={paragraph} />
          </p>
        ))}
      </div>
      <footer>
        <button class="link" onClick={() => (dialog.value = { kind: "lessons" })}>
          Lesson {index + 1} of {LESSONS.length}
        </button>
        {text.value !== lesson.program && (
          <button key="reset" class="small" onClick={() => replaceText(lesson.program)}>
            Reset
          </button>
        )}
        <button
          key="back"
          class="small"
          aria-disabled={!previous}
          onClick={() => previous && openLesson(previous)}
        >
          Back
        </button>
        <button key="next" class="small primary" onClick={() => (next ? openLesson(next) : leave())}>
          {next ? "Next" : "Finish"}
        </button>
      </footer>
    </section>
  );
}

export function LessonList(): JSX.Element {
  return (
    <>
      <p class="quiet">Each lesson takes a few minutes. What you change in one is kept.</p>
      <ol class="lessons">
        {LESSONS.map((lesson) => (
          <li key={lesson.name}>
            <button aria-current={lesson.name === work.value.lesson} onClick={() => openLesson(lesson)}>
              {lesson.title}
              {saved(idOf(lesson)) && <span class="quiet">with your changes</span>}
            </button>
          </li>
        ))}
      </ol>
    </>
  );
}
