import type { ComponentChildren } from "preact";

const FENCED = /^ *```.*\n([\s\S]*?)(?:\n *```[ \t]*$|(?![\s\S]))/m;
// Matches only the marks that a drawing or a formula is unlikely to hold: a heading's, and bold or code around a
// word.
const MARKED =
  /(^#{1,6} [\p{L}\p{N}][^#\n]*$|(?<![\w*])\*\*[\p{L}\p{N}][^*\n]*\*\*(?![\w*])|`[\p{L}\p{N}][^`\n]*`)/mu;

function withoutMarks(marked: string): ComponentChildren {
  if (marked.startsWith("`")) return marked.slice(1, -1);
  return <strong>{marked.replace(/^#+ |\*\*/g, "")}</strong>;
}

/** Markdown for a monospace box. It may be a drawing, so every space and line stays, and only marks go. */
export function Sketch({ text }: { text: string }): ComponentChildren {
  return text
    .split(FENCED)
    .map((part, index) =>
      index % 2 ? part : part.split(MARKED).map((piece, place) => (place % 2 ? withoutMarks(piece) : piece)),
    );
}
