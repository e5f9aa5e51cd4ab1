import type { Presets } from "../protocol";

export type Sentence = (subject: string) => string;
export type Source = NonNullable<Presets["mode_source"]>;

/** Words for the CLI's own terms. One that is not in the table is shown as it is. */
export function glossary(words: Record<string, string>): (term: string) => string {
  return (term) => (Object.hasOwn(words, term) ? (words[term] as string) : term);
}

/** `mcp__github__create_issue` reads as `github: create_issue`. */
export function withoutMcpPrefix(tool: string): string {
  return tool.replace(/^mcp__(.+?)__/, "$1: ");
}
