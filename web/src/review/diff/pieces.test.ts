import { expect, test } from "vitest";
import { highlight } from "../../text/highlight";
import { changedWords, colouredPieces, withChanges } from "./pieces";

function marked(text: string, other: string): string {
  const pieces = withChanges(colouredPieces(highlight(text, "javascript")), changedWords(text, other, true));
  return pieces
    .map((piece) => (piece.isChanged ? `[${piece.text}]` : piece.text))
    .join("")
    .replaceAll("][", "");
}

test("changed words are marked across colours, and markup in the code stays text", () => {
  expect(marked(`say("<b>un café noir</b> &amp;", 'x')`, `say("<b>un thé vert</b> &amp;", 'x')`)).toBe(
    `say("<b>un [café noir]</b> &amp;", 'x')`,
  );
});

test("a line that was rewritten has no marks", () => {
  expect(marked("return total;", "let price = cost;")).toBe("return total;");
});
