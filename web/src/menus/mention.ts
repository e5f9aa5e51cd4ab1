/**
 * A path, spelled so that Claude Code attaches it.
 *
 * A bare mention stops at a space, and loses all that follows its last ASCII letter or digit. A quoted one
 * stops at a quote. In both, a `#` starts a line range or a heading. There is no way to escape any of these.
 */

const BARE = /^[^\s#]*\w\/?$/;
// The CLI would take these for the home folder, for padding, for a quoted mention and for a subagent.
const MISLEADING_START = /^(~(\/|$)|\s|"|agent-)/;
const RANGE_SIGN = /#(?!\/)/;
// A prefix for a path that holds `#`. The CLI looks for no line range after a leading `#`, and `/../` then cancels
// it.
const NO_RANGE = "#/../";

/** A name that no mention can hold is given as plain text, and the agent can still read the file. */
export function mentionOf(choice: string): string {
  const path = MISLEADING_START.test(choice) ? `./${choice}` : choice;
  if (BARE.test(path)) return `@${path}`;
  if (/\s$/.test(path)) return choice;
  if (!path.includes('"')) {
    // The CLI reads a mention that ends in " (agent)" as a subagent, so a slash is added to such a path.
    return `@"${RANGE_SIGN.test(path) ? NO_RANGE : ""}${path.replace(/ \(agent\)$/, "$&/")}"`;
  }
  // A bare mention must end in a letter, a digit or `_`. The empty heading `#_` supplies one.
  if (!/[\s#]/.test(path)) return `@${path}#_`;
  return /^\S*\w\/?$/.test(path) ? `@${NO_RANGE}${path}` : choice;
}
