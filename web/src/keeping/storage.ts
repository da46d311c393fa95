// The user's games in the browser's storage. This is a stored format, which docs/web.md describes.

import type { MatchSoFar } from "../engine/protocol.ts";

const PREFIX = "upstar.1.game.";

/** A game keeps at most this many earlier texts. */
const MOST_VERSIONS = 20;

export interface Version {
  text: string;
  /** In milliseconds since 1970. */
  time: number;
}

/** The match on the board. Unless it `isChosen`, its position follows the program's. */
export interface KeptMatch extends MatchSoFar {
  isChosen: boolean;
}

export interface Saved extends Version {
  id: string;
  name?: string;
  board?: KeptMatch;
  /** Its earlier texts, oldest first. */
  versions: Version[];
}

const hasText = (found: unknown): found is Version => typeof (found as Version | null)?.text === "string";

/** The match in some stored JSON, if it is one. */
export function matchIn(found: unknown): KeptMatch | undefined {
  const { position, first, moves, isChosen } = (found ?? {}) as Partial<KeptMatch>;
  const hasMoves = Array.isArray(moves) && moves.every(Number.isInteger);
  if (typeof position !== "string" || (first !== "Left" && first !== "Right") || !hasMoves) return undefined;
  return { position, first, moves, isChosen: isChosen !== false };
}

/** A browser may refuse its storage altogether, and another program may have written in it. */
export function saved(id: string): Saved | undefined {
  try {
    const found: unknown = JSON.parse(localStorage.getItem(PREFIX + id) ?? "null");
    if (!hasText(found)) return undefined;
    const { text, time, name, board, versions } = found as Partial<Saved> & Version;
    return {
      id,
      text,
      time: Number(time) || 0,
      name: typeof name === "string" ? name : undefined,
      board: matchIn(board),
      versions: Array.isArray(versions) ? versions.filter(hasText) : [],
    };
  } catch {
    return undefined;
  }
}

/** The newest first. */
export function allSaved(): Saved[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.flatMap((key) => saved(key.slice(PREFIX.length)) ?? []).sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}

export const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** It throws if the storage is full or refused, and what was stored is then unchanged. */
export function store({ id, ...game }: Saved): void {
  localStorage.setItem(PREFIX + id, JSON.stringify(game));
}

export function forget(id: string): void {
  localStorage.removeItem(PREFIX + id);
}

/** Adds a version. If there are then too many, the one goes that has fewest lines which its successor lacks. */
export function withVersion(versions: Version[], { text, time }: Version): Version[] {
  if (text.trim() === "") return versions;
  const all = [...versions.filter((version) => version.text !== text), { text, time }];
  if (all.length <= MOST_VERSIONS) return all;
  const losses = all.slice(0, -1).map((version, index) => {
    const nextLines = new Set(all[index + 1]?.text.split("\n"));
    return version.text.split("\n").filter((line) => !nextLines.has(line)).length;
  });
  return all.toSpliced(losses.indexOf(Math.min(...losses)), 1);
}

/** A name for a program that was given none: that of its first game, or else the start of its first line. */
export function nameIn(text: string): string {
  const game = /^\s*game\s+([\p{L}\p{N}_]+)/mu.exec(text)?.[1];
  const firstLine = /[^\s#].{0,39}/u.exec(text)?.[0];
  return (game ?? firstLine ?? "Untitled").trim();
}
