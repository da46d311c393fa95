// Bytes as text, five characters for every four. That is a sixteenth shorter than base 64, and the
// WebAssembly is most of the page. No digit needs escaping in a string or in a script element.
const DIGITS = Array.from({ length: 88 }, (_, at) => String.fromCharCode(38 + at))
  .filter((digit) => !"<\\`".includes(digit))
  .join("");

/** The text starts with the number of zeros that were added to fill the last group of bytes. */
export function toBase85(bytes: Uint8Array): string {
  const padded = new Uint8Array(Math.ceil(bytes.length / 4) * 4);
  padded.set(bytes);
  const groups = Array.from(new Uint32Array(padded.buffer), (group) =>
    [4, 3, 2, 1, 0].map((power) => DIGITS.charAt(Math.floor(group / 85 ** power) % 85)).join(""),
  );
  return String(padded.length - bytes.length) + groups.join("");
}

export function fromBase85(text: string): Uint8Array<ArrayBuffer> {
  const values = Uint8Array.from({ length: 128 }, (_, code) => DIGITS.indexOf(String.fromCharCode(code)));
  const groups = new Uint32Array((text.length - 1) / 5);
  for (let at = 0; at < groups.length; at++) {
    let group = 0;
    for (let digit = 1; digit <= 5; digit++)
      group = 85 * group + (values[text.charCodeAt(5 * at + digit)] ?? 0);
    groups[at] = group;
  }
  return new Uint8Array(groups.buffer, 0, groups.byteLength - Number(text.charAt(0)));
}
