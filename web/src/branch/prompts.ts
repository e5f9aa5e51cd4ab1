/**
 * The messages that hand a problem to the agent. Output and comments are fenced, to mark them as not the person's
 * words.
 */

import { settled, withoutColours } from "../output/terminalText";
import type { Check, ReviewComment } from "../protocol";
import { asConsoleBlock } from "../service/shellOutput";
import { t } from "../wording/branch";

const FILES_NAMED = 50;
const OUTPUT_CHARS = 8000;

export function listOf(paths: string[]): string {
  const more = paths.length > FILES_NAMED ? [t.branch.more(paths.length - FILES_NAMED)] : [];
  return asConsoleBlock([...paths.slice(0, FILES_NAMED), ...more].join("\n"));
}

export const resolvePrompt = (base: string, paths: string[]): string =>
  t.branch.prompts.resolve(base, listOf(paths));

const endOf = (output: string): string =>
  asConsoleBlock(withoutColours(settled(output)).trim().slice(-OUTPUT_CHARS));

export const hookPrompt = (hook: string, output: string): string =>
  t.branch.prompts.hook(hook, endOf(output));

export const rejectedPrompt = (output: string): string => t.branch.prompts.rejected(endOf(output));

export const checkPrompt = ({ name, address }: Check, log: string): string =>
  t.branch.prompts.check(asConsoleBlock([name, address, log].filter(Boolean).join("\n")));

export const placeOf = ({ path, line }: ReviewComment): string => [path, line].filter(Boolean).join(":");

export function commentPrompt(comment: ReviewComment): string {
  const heading = [comment.author, placeOf(comment)].filter(Boolean).join(", ");
  return t.branch.prompts.comment(asConsoleBlock(`${heading}\n${comment.text}`));
}
