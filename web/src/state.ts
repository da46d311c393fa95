// All that the page knows, as signals. The components draw it, and only the modules named here change it.
import type { ChangeDesc } from "@codemirror/state";
import { type Signal, signal } from "@preact/signals";
import type { Answer, Assessment, Board, Fault, Player, Statement } from "./engine/protocol.ts";

// The work that is open: `keeping/documents.ts`.

export interface Work {
  /** Its key in the browser's storage. A template, a lesson or a link has none until it is changed. */
  id?: string;
  /** The name that the user or a file gave it. */
  name?: string;
  /** The text as this tab last read or wrote it. */
  storedText?: string;
  lesson?: string;
}

export type Keeping = "unchanged" | "saved" | "failed" | "deleted";

export const work = signal<Work>({});
export const keeping = signal<Keeping>("unchanged");
/** It changes whenever the browser's storage does. */
export const storageVersion = signal(0);

// The program: `editor/editor.ts` and `program/surveying.ts`.

/** The editor's text at some time, with what checking it found. */
export interface Program {
  text: string;
  /** How many `edits` had been made by then. */
  version: number;
  statements: Statement[];
  /** Set if the text could not be checked at all. */
  fault?: Fault;
}

const NO_PROGRAM: Program = { text: "", version: 0, statements: [] };

/** The editor's text, which is the only source of definitions. */
export const text = signal("");
/** Every edit so far. They carry a place in an earlier text to where it is now. */
export const edits: ChangeDesc[] = [];
/** The latest text that has been checked. */
export const program = signal(NO_PROGRAM);
/** The earliest text with the same definitions. Workers get this one, so a new comment costs them nothing. */
export const rules = signal(NO_PROGRAM);

// The questions and their answers: `program/queue.ts`.

export interface Progress {
  status: "waiting" | "running" | "done" | "stopped" | "failed";
  /** When it started to run, by `performance.now`. */
  since?: number;
  cases?: [done: number, total: number | null];
  positions?: number;
  /** Unless the status is `done`, this has only the rows so far. */
  answer?: Answer;
  /** What a command prints. */
  output?: string;
  warnings: Fault[];
  fault?: Fault;
}

/** A question, the rules that it is answered under, and how far it has come. */
export interface Task {
  id: number;
  input: string;
  role: "statement" | "constant" | "prompt" | "command";
  rules: Program;
  /** The code of every definition that the answer depends on. */
  basis: string;
  progress: Signal<Progress>;
}

/** A statement of `program` that has something to show: its mistake, or else its task. */
export interface Entry {
  statement: Statement;
  task?: Task;
  /** Its answer under the rules before the latest edit, which stands in until there is a new one. */
  earlier?: Answer;
}

export const entries = signal<Entry[]>([]);
/** What was asked outside the program, oldest first. */
export const asked = signal<Task[]>([]);

// The match on the board: `board/match.ts` and `board/thinking.ts`.

export interface Match {
  position: string;
  first: Player;
  moves: number[];
  /** The code of the definitions that the moves were made under. Under any other, they do not count. */
  basis?: string;
  /** Set if the position is from an answer whose rules have since changed. */
  earlierRules?: Program;
  /** Whether the user chose the position. Otherwise it follows the program. */
  isChosen: boolean;
}

export type Seat = "person" | "engine";

/** Who is winning. Before the first move, it is given with each player starting. */
export type Verdict = { isFinal: boolean; value?: string } & (
  { turn: Assessment } | { starts: Record<Player, Assessment> } | { fault: Fault }
);

export const match = signal<Match>({ position: "", first: "Left", moves: [], isChosen: false });
/** The matches that were replaced, for Undo. */
export const earlierMatches = signal<Match[]>([]);
export const seats = signal<Record<Player, Seat>>({ Left: "person", Right: "engine" });
export const secondsToThink = signal(1);
export const isPaused = signal(false);
export const isEditingBoard = signal(false);
export const showsGoodMoves = signal(false);
/** The latest board, with the key of the turn that it is for. After a fault, the board is the one before. */
export const drawn = signal<{ turn?: string; board?: Board; fault?: Fault }>({});
export const verdict = signal<Verdict | undefined>(undefined);
export const hint = signal<Assessment | "thinking" | undefined>(undefined);
export const goodMoves = signal<Set<number> | "unknown" | undefined>(undefined);
export const explanation = signal<{ answer?: Answer; fault?: Fault } | undefined>(undefined);

// What is on the screen.

export type Dialog =
  | { kind: "new" | "gallery" | "lessons" | "manual" | "mine" | "share" }
  | { kind: "enlarged"; title: string; html: string }
  | { kind: "unsaved"; proceed: () => void };

/** A narrow screen has room for only some of the panes. This is the one that was chosen last. */
export const pane = signal<"rules" | "play" | "answers">("play");
export const dialog = signal<Dialog | undefined>(undefined);
export const notice = signal<string | undefined>(undefined);
