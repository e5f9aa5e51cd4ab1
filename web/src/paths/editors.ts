/** The person's editor, which the browser opens by its own kind of address. */

import { signal } from "@preact/signals";
import { preferences } from "../browser/storage";
import type { PathTarget } from "./findPaths";

/** `host` is the ssh destination of the file's machine, unless that is the hub. An editor may have no address for it. */
type Address = (path: string, line: number | undefined, host?: string) => string | undefined;

const atLine = (path: string, line: number | undefined): string => (line ? `${path}:${line}` : path);

// The address for VS Code and its forks. Over ssh it always has a line, or they would open the path as a folder.
const likeCode =
  (scheme: string): Address =>
  (path, line, host) =>
    host
      ? `${scheme}://vscode-remote/ssh-remote+${host}${path}:${line ?? 1}`
      : `${scheme}://file${atLine(path, line)}`;

export const EDITORS = {
  vscode: { name: "VS Code", address: likeCode("vscode") },
  cursor: { name: "Cursor", address: likeCode("cursor") },
  vscodium: { name: "VSCodium", address: likeCode("vscodium") },
  zed: {
    name: "Zed",
    address: (path, line, host) => `zed://${host ? `ssh/${host}` : "file"}${atLine(path, line)}`,
  },
  jetbrains: {
    name: "IntelliJ IDEA",
    address: (path, line, host) => (host ? undefined : `idea://open?file=${path}&line=${line ?? 1}`),
  },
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

export function addressIn(
  editor: Editor,
  folder: string,
  { path, line }: PathTarget,
  destination?: string,
): string | undefined {
  // Half an emoji cannot be encoded.
  const names = resolved(folder, path.replace(/\p{Cs}/gu, "\ufffd")).split("/");
  const host = destination?.replace(/^ssh:\/\//, "").replace(/[^@:[\]]+/g, encodeURIComponent);
  return EDITORS[editor].address(names.map(encodeURIComponent).join("/"), line, host);
}
