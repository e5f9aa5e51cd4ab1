/** How a shell's output is put in a message, and found there again. supervisor/shells/report.py does the same. */

// Claude Code attaches the file that an @ names, but output is not the person's words. A word joiner stops it.
const JOINER = "\u2060";
const MENTION = /(?<![\p{L}\p{N}_])@(?=\S)/gu;
const BLOCK = /^(`{3,})console\n([\s\S]*?)\n\1$/gm;
const REPORT =
  /^I ran (?:this|these (\d+) lines) in my shell \(exit status (\d+)\):\n\n(`{3,})console\n\$ ([\s\S]*)\n\3$/;

export interface Report {
  command: string;
  output: string;
  exitCode: number;
}

export const withoutMentions = (text: string): string => text.replace(MENTION, `${JOINER}@`);

export function asConsoleBlock(output: string): string {
  const longest = (output.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}console\n${withoutMentions(output)}\n${fence}`;
}

/** The message as words and blocks of output, in turn. It starts with words, which can be empty. */
export function splitConsoleBlocks(text: string): string[] {
  const parts = text.split(BLOCK).filter((_, index) => index % 3 !== 1);
  if (parts.length === 1) return parts;
  return parts.map((part, index) => (index % 2 ? part.replaceAll(JOINER, "") : part.trim()));
}

/** What the service told the agent of a `!` command, if the message is that. */
export function reportIn(text: string): Report | undefined {
  const [, count = 1, code, , shown = ""] = REPORT.exec(text) ?? [];
  if (code === undefined) return undefined;
  const lines = shown.replaceAll(JOINER, "").split("\n");
  return {
    command: lines.slice(0, +count).join("\n"),
    output: lines.slice(+count).join("\n"),
    exitCode: +code,
  };
}

/** A report as the person typed it. Any other message is given back as it is. */
export function asTyped(text: string): string {
  const report = reportIn(text);
  return report ? `!${report.command}` : text;
}

/** The command that a draft asks for. `![` starts a Markdown image. */
export const commandIn = (draft: string): string | undefined =>
  /^!(?![[!])/.test(draft) ? draft.slice(1).trim() : undefined;
