import type { JSX } from "preact";

/** Not Markdown, which would take the underscores and stars of a path for emphasis. */
export function withCode(text: string): (string | JSX.Element)[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
