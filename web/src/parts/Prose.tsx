// Text in which code stands between backquotes. It enters the page as text, and never as markup.
import type { JSX } from "preact";

export function Prose({ text }: { text: string }): JSX.Element {
  return (
    <>{text.split("`").map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}</>
  );
}
