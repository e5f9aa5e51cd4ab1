// biome-ignore-all lint/suspicious/noControlCharactersInRegex: this is how escape sequences start

const COLOUR = /\u001b\[[\d;:]*m/g;
// Titles and links, cursor moves, and character sets.
const OTHER_SEQUENCE = /\u001b(?:\][^\u0007\u001b\n]*(?:\u0007|\u001b\\)?|\[[0-?]*[ -/]*[@-ln-~]|[()][0-B])/g;

/** What a terminal would be left showing: a carriage return starts its line again, as progress bars use it. */
export function settled(text: string): string {
  const lines = text.replace(OTHER_SEQUENCE, "").split("\n");
  return lines
    .map((line) => line.split("\r").findLast((part) => withoutColours(part)) ?? line.replaceAll("\r", ""))
    .join("\n");
}

export function withoutColours(text: string): string {
  return text.replace(COLOUR, "");
}

export function hasColours(text: string): boolean {
  return text.includes("\u001b[");
}
