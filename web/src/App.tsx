// The page as a whole: the bar at the top, the three panes, and the tabs that choose among them on a narrow screen.
import { computed } from "@preact/signals";
import type { JSX, TargetedEvent } from "preact";
import { useRef } from "preact/hooks";
import { AnswersPane } from "./answers/AnswersPane.tsx";
import { PlayPane } from "./board/PlayPane.tsx";
import { RulesPane } from "./editor/RulesPane.tsx";
import { downloadWork, openFile, saveCopy } from "./keeping/documents.ts";
import { Icon, type IconName } from "./parts/Icon.tsx";
import { Menu } from "./parts/Menu.tsx";
import { isWorking } from "./program/queue.ts";
import { Dialogs } from "./shelves/Dialogs.tsx";
import { dialog, entries, notice, pane } from "./state.ts";
import { LessonPanel } from "./tour/Tour.tsx";

type Item = [words: string, act: () => void];

const SHELVES: Item[] = [
  ["New game", () => (dialog.value = { kind: "new" })],
  ["Gallery", () => (dialog.value = { kind: "gallery" })],
  ["Tour", () => (dialog.value = { kind: "lessons" })],
  ["Manual", () => (dialog.value = { kind: "manual" })],
];
const MY_GAMES: Item = ["My games", () => (dialog.value = { kind: "mine" })];
const SHARE: Item = ["Share", () => (dialog.value = { kind: "share" })];

const TABS: [typeof pane.value, string, IconName][] = [
  ["rules", "Rules", "rules"],
  ["play", "Play", "board"],
  ["answers", "Answers", "answers"],
];

const mistakes = computed(
  () =>
    entries.value.filter(
      ({ statement, task }) => (statement.fault && !statement.isWaiting) || task?.progress.value.fault,
    ).length,
);

const buttonFor = ([words, act]: Item, className = ""): JSX.Element => (
  <button key={words} class={className} onClick={act}>
    {words}
  </button>
);

function TopBar(): JSX.Element {
  const chooser = useRef<HTMLInputElement>(null);
  const files: Item[] = [
    ["Open a file", () => chooser.current?.click()],
    ["Download", downloadWork],
    ["Save a copy", saveCopy],
  ];
  const onChoose = ({ currentTarget }: TargetedEvent<HTMLInputElement>): void => {
    if (currentTarget.files?.[0]) openFile(currentTarget.files[0]);
    currentTarget.value = "";
  };
  return (
    <header id="top">
      <h1>
        <svg viewBox="0 0 28 28" aria-hidden="true">
          <path class="up" d="M8 23V6M3 11l5-5.5 5 5.5" />
          <path class="star" d="M20.5 12v11M15.7 14.75l9.6 5.5M15.7 20.25l9.6-5.5" />
        </svg>
        upstar
      </h1>
      <nav class="wide" aria-label="Start">
        {SHELVES.map((item) => buttonFor(item))}
      </nav>
      <nav class="wide" aria-label="Your work">
        {buttonFor(MY_GAMES)}
        <Menu id="file-menu" items={files}>
          File <Icon name="down" />
        </Menu>
        {buttonFor(SHARE, "primary")}
      </nav>
      <nav class="narrow" aria-label="Menu">
        {SHELVES.slice(1, 3).map((item) => buttonFor(item))}
        <Menu class="icon" label="Menu" items={[...SHELVES, MY_GAMES, ...files, SHARE]}>
          <Icon name="menu" />
        </Menu>
      </nav>
      <input id="file" type="file" accept=".cgt,.txt" hidden ref={chooser} onChange={onChoose} />
    </header>
  );
}

function Tabs(): JSX.Element {
  return (
    <nav id="tabs" aria-label="Panes">
      {TABS.map(([name, label, icon]) => (
        <button
          key={name}
          id={`tab-${name}`}
          aria-current={pane.value === name}
          onClick={() => (pane.value = name)}
        >
          <Icon name={icon} />
          {label}
          {name === "answers" && isWorking.value && (
            <span class="spinner late" role="img" aria-label="working" />
          )}
          {name === "answers" && mistakes.value > 0 && (
            <span class="count" role="img" aria-label={`${mistakes.value} with a mistake`}>
              {mistakes.value}
            </span>
          )}
        </button>
      ))}
    </nav>
  );
}

function Notice(): JSX.Element {
  return (
    <div id="notice" role="alert">
      {notice.value && (
        <p class="banner danger">
          <span>{notice.value}</span>
          <button onClick={() => (notice.value = undefined)}>Dismiss</button>
        </p>
      )}
    </div>
  );
}

export function App(): JSX.Element {
  return (
    <>
      <TopBar />
      <main data-pane={pane.value}>
        <Notice />
        <LessonPanel />
        <RulesPane />
        <PlayPane />
        <AnswersPane />
        <Tabs />
      </main>
      <Dialogs />
    </>
  );
}
