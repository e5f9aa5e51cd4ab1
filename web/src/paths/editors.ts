/** The person's editor, which the browser opens by its own kind of address. */

import { signal } from "@preact/signals";
import { preferences } from "../browser/storage";
import type { PathTarget } from "./findPaths";

type Address = (path: string, line: number | undefined) => string;

const likeCode =
  (scheme: string): Address =>
  (path, line) =>
    `${scheme}://file${path}${line ? `:${line}` : ""}`;

export const EDITORS = {
  vscode: { name: "VS Code", address: likeCode("vscode") },
  cursor: { name: "Cursor", address: likeCode("cursor") },
  vscodium: { name: "VSCodium", address: likeCode("vscodium") },
  zed: { name: "Zed", address: likeCode("zed") },
  jetbrains: { name: "IntelliJ IDEA", address: (path, line) => `idea://open?file=${path}&line=${line ?? 1}` },
} satisfies Record<string, { name: string; address: Address }>;
export type Editor = keyof typeof EDITORS;

export interface EditorChoice {
  editor: Editor;
  /** Whether a plain click on a path in the thread opens it there. */
  isPreferred: boolean;
}

const stored = preferences.load<EditorChoice>("editor");
export const editorChoice = signal<EditorChoice>(
  stored && Object.hasOwn(EDITORS, stored.editor) ? stored : { editor: "vscode", isPreferred: false },
);

export function chooseEditor(change: Partial<EditorChoice>): void {
  editorChoice.value = { ...editorChoice.peek(), ...change };
  preferences.save("editor", editorChoice.value);
}

/** The absolute path that `path` names from `folder`, with no `.` or `..` left in it. */
export function resolved(folder: string, path: string): string {
  const names: string[] = [];
  for (const name of (path.startsWith("/") ? path : `${folder}/${path}`).split("/")) {
    if (name === "..") names.pop();
    else if (name && name !== ".") names.push(name);
  }
  return `/${names.join("/")}`;
}

export function addressIn(editor: Editor, folder: string, { path, line }: PathTarget): string {
  // Half an emoji cannot be encoded.
  const names = resolved(folder, path.replace(/\p{Cs}/gu, "\ufffd")).split("/");
  return EDITORS[editor].address(names.map(encodeURIComponent).join("/"), line);
}
