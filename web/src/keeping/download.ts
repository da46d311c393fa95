// Giving the user a file.

const LONGEST_NAME = 60;

/** A file's name from any words, in any script: `table outcome(Nim(n))` gives `table-outcome-Nim-n`. */
export function fileName(words: string, extension: string): string {
  const stem = (words.match(/[\p{L}\p{M}\p{N}_]+/gu) ?? ["upstar"]).join("-");
  return `${[...stem].slice(0, LONGEST_NAME).join("")}.${extension}`;
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
