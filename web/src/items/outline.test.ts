import { expect, test } from "vitest";
import type { Item, Notice, Tool, TurnSummary } from "../protocol";
import { beginsTurn, stretchesIn, turnEnds } from "./outline";

const call = (tool: string, more: Partial<Tool> = {}) => ({ kind: "tool", tool, images: [], ...more });
const notice = (code: Notice["code"], subject = "") => ({ kind: "notice", code, subject });
const [prompt, text, thinking] = [{ kind: "prompt" }, { kind: "text" }, { kind: "thinking" }];
const [read, grep] = [call("Read"), call("Grep")];

/** Each item's id is its index. */
const thread = (...items: object[]): Item[] => items.map((item, id) => ({ ...item, id: `${id}` }) as Item);
const idsOf = (stretches: Item[][]): string[] => stretches.map((each) => each.map(({ id }) => id).join(""));

test("a stretch takes in the reasoning and hooks between its calls, and none around them", () => {
  const items = thread(thinking, read, thinking, notice("hook"), grep, thinking, text, read);
  expect(idsOf(stretchesIn(items, () => false))).toEqual(["1234"]);
});

test.each([
  ["prose", text],
  ["an edit", call("Edit")],
  ["a command", call("Bash")],
  ["a failed read", call("Read", { failed: true })],
  ["a picture", call("Read", { images: [{}] as Tool["images"] })],
  ["a failed hook", notice("hook_failed")],
])("%s never folds", (_, item) => {
  expect(idsOf(stretchesIn(thread(read, grep, item, read, grep), () => false))).toEqual(["01", "34"]);
});

test("a stretch is cut by a call that must show, and where the news begins", () => {
  const items = thread(read, read, read, read, read);
  expect(idsOf(stretchesIn(items, ({ id }) => id === "2"))).toEqual(["01", "34"]);
  expect(idsOf(stretchesIn(items, () => false, "2"))).toEqual(["012", "34"]);
});

test("a turn's summary comes after the notices that close it", () => {
  const items = thread(prompt, text, notice("hook", "Stop"), notice("task"), read, notice("interrupted"));
  const summaries = new Map(["1", "4"].map((item) => [item, { item } as TurnSummary]));
  expect([...turnEnds(items, summaries).keys()]).toEqual(["2", "5"]);
});

test("a notice begins a turn only if it found the agent at rest, and no person spoke next", () => {
  expect(beginsTurn(thread(text, notice("task"), text), 1)).toBe(true);
  expect(beginsTurn(thread(text, notice("timer")), 1)).toBe(true);
  expect(beginsTurn(thread(read, notice("task"), text), 1)).toBe(false);
  expect(beginsTurn(thread(text, notice("task"), prompt), 1)).toBe(false);
});
