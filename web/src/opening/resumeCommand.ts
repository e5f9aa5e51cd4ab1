/**
 * Quotes a word for sh, zsh and fish. A backslash goes outside the quotes, because fish treats it as an escape
 * inside.
 */
function quoted(word: string): string {
  if (/^[\w/.][\w/.-]*$/.test(word)) return word;
  return `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}

/** Claude Code looks for a session among those of the folder that it is started in. */
export function resumeCommand(session: string, cwd: string | null): string {
  const resume = `claude --resume ${quoted(session)}`;
  return cwd ? `cd ${quoted(cwd)} && ${resume}` : resume;
}
