// Which work is open, and keeping it.
//
// Each change is saved at once. Each entry of the tab's history remembers what was open in it, so a reload
// or Back returns there, even to work that the storage had no room for.
import { batch, computed } from "@preact/signals";
import { matchToKeep, startAfresh, whenever } from "../board/match.ts";
import { followText, listenToEdits, openText, replaceText } from "../editor/editor.ts";
import { forgetAnswers } from "../program/queue.ts";
import firstProgram from "../shelves/templates/first.cgt?raw";
import { dialog, keeping, type Keeping, notice, storageVersion, text, work, type Work } from "../state.ts";
import { download, fileName } from "./download.ts";
import { addressWithoutLink, isLink, type Linked, readLink } from "./links.ts";
import {
  allSaved,
  forget,
  matchIn,
  nameIn,
  newId,
  saved,
  type Saved,
  store,
  withVersion,
} from "./storage.ts";

/** The text before an edit is kept as a version if the edit removes this many characters, or this much time
 * has passed since the last version. */
const CHARACTERS_FOR_A_VERSION = 40;
const MILLISECONDS_FOR_A_VERSION = 5 * 60_000;

/** Browsers limit how often the history may be written. */
const MILLISECONDS_BETWEEN_MEMOS = 400;

export type Opening = Linked & Work & { keeping?: Keeping };

let memoTimer: number | undefined;
/** The position that came with the open work, if one did. */
let openedPosition: string | undefined;

export const title = computed(() => work.value.name ?? nameIn(text.value));

/** Writes what is open into the present entry of the history. */
function memorise(address: string): void {
  clearTimeout(memoTimer);
  const memo: Opening = {
    ...work.peek(),
    text: text.peek(),
    board: matchToKeep.peek(),
    keeping: keeping.peek(),
  };
  history.replaceState(memo, "", address);
}

function memoriseSoon(): void {
  clearTimeout(memoTimer);
  memoTimer = window.setTimeout(() => memorise(location.href), MILLISECONDS_BETWEEN_MEMOS);
}

function show({ text, board, keeping: state, id, name, storedText, lesson }: Opening): void {
  openedPosition = board?.position;
  batch(() => {
    work.value = { id, name, storedText, lesson };
    keeping.value = state ?? "unchanged";
    dialog.value = undefined;
    notice.value = undefined;
    forgetAnswers();
    startAfresh(board);
    openText(text);
  });
}

export const openingOf = ({ id, name, text, board }: Saved): Opening => ({
  id,
  name,
  text,
  board,
  storedText: text,
  keeping: "saved",
});

/** Opens other work, in a new entry of the history. If the present work could not be saved, the user is asked first. */
export function open(opening: Opening, then?: () => void): void {
  const proceed = (): void => {
    memorise(location.href);
    history.pushState(null, "", addressWithoutLink());
    show(opening);
    memorise(location.href);
    then?.();
  };
  if (keeping.peek() === "failed") dialog.value = { kind: "unsaved", proceed };
  else proceed();
}

/** Saves the open work. If another tab has changed it meanwhile, this tab's text becomes a game of its own. */
function save(removed = 0): void {
  const { id: ownId, name, storedText } = work.peek();
  const before = ownId === undefined ? undefined : saved(ownId);
  const old = before?.text === storedText ? before : undefined;
  const id = ownId === undefined || old !== before ? newId() : ownId;
  const time = Date.now();
  let versions = old?.versions ?? [];
  const isDue = time - (versions.at(-1)?.time ?? 0) > MILLISECONDS_FOR_A_VERSION;
  if (old && old.text !== text.peek() && (isDue || removed >= CHARACTERS_FOR_A_VERSION))
    versions = withVersion(versions, old);
  try {
    store({ id, name, text: text.peek(), time, board: matchToKeep.peek(), versions });
    work.value = { ...work.peek(), id, storedText: text.peek() };
    keeping.value = "saved";
    storageVersion.value++;
  } catch {
    keeping.value = "failed";
  }
  // The address holds a program only for as long as that is what is open.
  if (work.peek().id !== ownId || location.hash !== "") memorise(addressWithoutLink());
  else memoriseSoon();
}

/**
 * Keeps the match with the open work. A position that the user has chosen or set up makes a template or a link
 * their own work, as an edit does. A few moves do not.
 */
function keepMatch(): void {
  const { id, storedText } = work.peek();
  const board = matchToKeep.peek();
  const game = id === undefined ? undefined : saved(id);
  if (keeping.peek() === "unchanged" && board?.isChosen && board.position !== openedPosition) save();
  else if (keeping.peek() === "saved" && game && game.text === storedText && text.peek() === storedText) {
    // Only the match changes, so the game keeps its time and its place among the others.
    if (JSON.stringify(game.board) !== JSON.stringify(board)) storeOrWarn({ ...game, board });
  }
  memoriseSoon();
}

function storeOrWarn(game: Saved): void {
  try {
    store(game);
    storageVersion.value++;
  } catch {
    notice.value = "This browser's storage is full, so that change was not saved.";
  }
}

/** Closes the lesson's text, and leaves its program open. */
export function leaveLesson(): void {
  work.value = { ...work.peek(), lesson: undefined };
  memorise(location.href);
}

export function renameOpenWork(name: string): void {
  work.value = { ...work.peek(), name: name.trim() || undefined };
  save();
}

export function rename(game: Saved, name: string): void {
  if (game.id === work.peek().id) renameOpenWork(name);
  else storeOrWarn({ ...game, name: name.trim() || undefined });
}

/** Goes on in a copy of the open work, and leaves the original as it is. */
export function saveCopy(): void {
  work.value = { name: `${title.peek()} (copy)` };
  save();
}

/** Brings back an earlier text of a game. The text that it replaces becomes a version. */
export function restore(game: Saved, earlier: string): void {
  open({ ...openingOf(game), board: undefined }, () => replaceText(earlier));
}

export function remove(game: Saved): void {
  forget(game.id);
  followStorage();
}

export function downloadWork(): void {
  download(fileName(title.peek(), "cgt"), text.peek());
}

/** A file reader takes UTF-8, or UTF-16 by its mark. The engine reports any bytes that did not decode. */
export function openFile(file: File): void {
  const reader = new FileReader();
  const name = file.name.replace(/\.(cgt|txt)$/i, "");
  reader.onload = (): void => open({ text: reader.result as string, name }, save);
  reader.onerror = (): void => void (notice.value = `${file.name} could not be read.`);
  reader.readAsText(file);
}

/** Catches up with the storage, after another tab has changed it or a game has been deleted. */
function followStorage(): void {
  storageVersion.value++;
  const { id, storedText } = work.peek();
  if (id === undefined || keeping.peek() !== "saved") return;
  const latest = saved(id);
  if (!latest) {
    keeping.value = "deleted";
    return memorise(location.href);
  }
  work.value = { ...work.peek(), name: latest.name, storedText: latest.text };
  if (latest.text !== storedText) followText(latest.text);
}

/** What the present entry of the history had open, with any later changes to it. Or else the newest work. */
function lastOpen(): Opening {
  const memo = history.state as Opening | null;
  if (typeof memo?.text !== "string") {
    const newest = allSaved()[0];
    return newest ? openingOf(newest) : { text: firstProgram };
  }
  if (memo.id === undefined || memo.keeping !== "saved") return memo;
  const latest = saved(memo.id);
  return latest ? { ...memo, ...openingOf(latest) } : { ...memo, keeping: "deleted" };
}

/** Opens what the address and the history say. */
async function followAddress(): Promise<void> {
  clearTimeout(memoTimer);
  if (!isLink(location.hash)) {
    show(lastOpen());
    return memorise(location.href);
  }
  const wasUnsaved = keeping.peek() === "failed";
  try {
    const linked = await readLink(location.hash);
    // After a reload, the match has gone on from where the link left it.
    show({ ...linked, board: matchIn((history.state as Opening | null)?.board) ?? linked.board });
    if (wasUnsaved)
      notice.value = "The work that you had open is not saved. Your browser's Back returns to it.";
  } catch {
    if (!wasUnsaved) show(lastOpen());
    notice.value = "That link has been cut short or damaged, so it was not opened. Ask for it again.";
  }
}

export async function startKeeping(): Promise<void> {
  listenToEdits(save);
  addEventListener("popstate", () => void followAddress());
  addEventListener("storage", followStorage);
  addEventListener("beforeunload", (event) => keeping.peek() === "failed" && event.preventDefault());
  await followAddress();
  const matchAsText = computed(() => JSON.stringify(matchToKeep.value));
  whenever(() => matchAsText.value, keepMatch);
}
