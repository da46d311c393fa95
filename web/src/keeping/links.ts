// Links that hold a program. They are stored formats, which docs/web.md describes.
import { type KeptMatch, matchIn } from "./storage.ts";

export interface Linked {
  text: string;
  name?: string;
  board?: KeptMatch;
}

/** Unpacking stops at this many characters, since a short link can unpack to an enormous text. */
const MOST_CHARACTERS = 20_000_000;

/** A `#src=` link is the program, percent-encoded. It has no checksum, so new links are `#game=`. */
const PLAIN = "#src=";
const PACKED = "#game=";

export const isLink = (hash: string): boolean => hash.startsWith(PLAIN) || hash.startsWith(PACKED);

export const addressWithoutLink = (): string => location.href.split("#")[0] ?? "";

export async function linkTo(linked: Linked): Promise<string> {
  const packed = new Blob([JSON.stringify(linked)]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return addressWithoutLink() + PACKED + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** gzip ends with the checksum and the length of its contents, so any damage makes this throw. */
async function unpack(base64: string): Promise<string> {
  const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  const reader = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream("gzip"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let text = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    text += part.value;
    if (text.length > MOST_CHARACTERS) throw new RangeError("the link is too long");
  }
  return text;
}

/** What a link holds. It throws if the link has been damaged. */
export async function readLink(hash: string): Promise<Linked> {
  if (hash.startsWith(PLAIN)) return { text: decodeURIComponent(hash.slice(PLAIN.length)) };
  const { text, name, board } = JSON.parse(await unpack(hash.slice(PACKED.length))) as Record<
    string,
    unknown
  >;
  if (typeof text !== "string") throw new TypeError("the link has no program");
  return {
    text,
    name: typeof name === "string" ? name : undefined,
    board: matchIn(board),
  };
}
