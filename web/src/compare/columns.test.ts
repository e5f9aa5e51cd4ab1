import { expect, test } from "vitest";
import type { FileChange, Run } from "../protocol";
import { nameAmong } from "../service/groups";
import { fileRows, firstAlike } from "./columns";

const change = (path: string, version: string, renamed_from: string | null = null): FileChange =>
  ({ path, version, renamed_from }) as FileChange;

test("a file's changes share a row, even if one of them renames it", () => {
  const rows = fileRows([[change("b", "1"), change("a", "2")], [change("c", "1", "b")], [change("b", "1")]]);
  expect(rows.map(({ key, changes }) => [key, ...changes.map((each) => each?.path)])).toEqual([
    ["a", "a", undefined, undefined],
    ["b", "b", "c", "b"],
  ]);
  expect(rows.map((row) => [0, 1, 2].map((column) => firstAlike(row, column)))).toEqual([
    [0, 1, 2],
    [0, 1, 0],
  ]);
});

test("a new file under a renamed one's old name hides neither", () => {
  expect(fileRows([[change("a", "1"), change("b", "2", "a")]]).map(({ key }) => key)).toEqual(["a", "b"]);
});

test("no two runs of a group have one name", () => {
  const chosen = [["codex"], ["claude", "claude-opus-4"], ["claude", "haiku"], ["claude", "haiku"]];
  const runs = chosen.map(([agent, model], index) => ({ agent, model, work: String(index) }) as Run);
  expect(runs.map((run) => nameAmong(run, runs))).toEqual([
    "Codex",
    "Claude · opus-4",
    "Claude · haiku 1",
    "Claude · haiku 2",
  ]);
});
