import { Lexer, type Token } from "marked";

// The last block can still turn out to belong to the one before the blank line, as a list item does.
const OPEN_BLOCKS = 3;

function lex(text: string): Token[] {
  try {
    return Lexer.lex(text, { gfm: true, breaks: true });
  } catch {
    // Nesting deep enough to overflow the stack.
    return [{ type: "html", raw: text, text }];
  }
}

/** The lexer's patterns are compiled as they are used, which would hold up the first words of an answer. */
export function warmUpLexer(): void {
  for (let round = 0; round < 2; round++) lex("Some **words**, and `code`.\n\n- _one_");
}

/**
 * Whether later text can no longer change the blocks up to this blank line. After a paragraph, one more block is
 * enough to be sure.
 */
function closesAllBefore({ type }: Token, index: number, blocks: Token[]): boolean {
  const stillOpen = blocks[index - 1]?.type === "paragraph" ? 1 : OPEN_BLOCKS;
  return type === "space" && index < blocks.length - stillOpen;
}

/** Markdown's top-level blocks. Given those of the text so far, it reads only the end again. */
export function blocksOf(text: string, soFar: Token[] = []): Token[] {
  const closed = soFar.slice(0, soFar.findLastIndex(closesAllBefore) + 1);
  const offset = closed.reduce((sum, block) => sum + block.raw.length, 0);
  // The lexer drops some text, as of a line that ends in CRLF. The last blocks are then not where they should be.
  const last = closed.slice(-OPEN_BLOCKS).reduce((raw, block) => raw + block.raw, "");
  if (!text.endsWith(last, offset)) return lex(text);
  return [...closed, ...lex(text.slice(offset))];
}
