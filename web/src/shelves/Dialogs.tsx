// The one dialog of the page, and what it can hold.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Enlarged } from "../answers/Enlarged.tsx";
import { downloadWork } from "../keeping/documents.ts";
import { Icon } from "../parts/Icon.tsx";
import { dialog, type Dialog } from "../state.ts";
import { LessonList } from "../tour/Tour.tsx";
import { Gallery, NewGame } from "./Gallery.tsx";
import { Manual } from "./Manual.tsx";
import { MyGames } from "./MyGames.tsx";
import { Share } from "./Share.tsx";

const close = (): void => void (dialog.value = undefined);

function Unsaved({ proceed }: { proceed: () => void }): JSX.Element {
  return (
    <>
      <p>This browser could not save your changes. If you open something else, they will be gone.</p>
      <div class="chips">
        <button class="primary" autofocus onClick={() => (downloadWork(), proceed())}>
          Download them, and go on
        </button>
        <button onClick={close}>Stay here</button>
        <button class="danger" onClick={proceed}>
          Discard them
        </button>
      </div>
    </>
  );
}

function contentsOf(shown: Dialog): [title: string, body: JSX.Element] {
  switch (shown.kind) {
    case "new":
      return ["What is your game played with?", <NewGame />];
    case "gallery":
      return ["Gallery", <Gallery />];
    case "lessons":
      return ["A tour of games", <LessonList />];
    case "manual":
      return ["Manual", <Manual />];
    case "mine":
      return ["My games", <MyGames />];
    case "share":
      return ["Share a link", <Share />];
    case "enlarged":
      return [shown.title, <Enlarged html={shown.html} />];
    case "unsaved":
      return ["Your work is not saved", <Unsaved proceed={shown.proceed} />];
  }
}

export function Dialogs(): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  const shown = dialog.value;
  // The browser gives the focus back to whatever had it when the dialog was opened.
  useLayoutEffect(() => {
    if (!shown) return element.current?.close();
    if (!element.current?.open) element.current?.showModal();
    const body = element.current?.lastElementChild;
    (body?.querySelector<HTMLElement>("[autofocus]") ?? body?.querySelector("button"))?.focus();
  }, [shown]);
  const [title, body] = shown ? contentsOf(shown) : [];
  return (
    <dialog
      ref={element}
      data-kind={shown?.kind}
      aria-labelledby="dialog-title"
      onClose={() => element.current?.open || close()}
      onMouseDown={(event) => event.target === element.current && close()}
    >
      <header>
        <h2 id="dialog-title">{title}</h2>
        <button class="icon" aria-label="Close" onClick={close}>
          <Icon name="close" />
        </button>
      </header>
      <div class="contents">{body}</div>
    </dialog>
  );
}
