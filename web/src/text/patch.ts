/** The input of `Patch`: one call that changes several files, or deletes or moves one. */

export interface PatchedFile {
  path: string;
  /** Null for a new file. */
  old: string | null;
  /** Null for a deleted one. Both are null where the agent did not give the text. */
  new: string | null;
  moved_to?: string | null;
}

export type Fate = "added" | "changed" | "deleted" | "moved";

const isTextOrNull = (value: unknown): boolean => value === null || typeof value === "string";

function isPatchedFile(file: unknown): file is PatchedFile {
  const { path, old, new: text, moved_to = null, ...others } = Object(file);
  return typeof path === "string" && [old, text, moved_to].every(isTextOrNull) && !Object.keys(others).length;
}

/** None unless all are understood, so that the card then shows the whole input and hides nothing. */
export function patchedFiles(tool: string, { files }: Record<string, unknown>): PatchedFile[] {
  return tool === "Patch" && Array.isArray(files) && files.every(isPatchedFile) ? files : [];
}

export function fateOf(file: PatchedFile): Fate {
  if (file.moved_to) return "moved";
  return file.new === null ? "deleted" : file.old === null ? "added" : "changed";
}
