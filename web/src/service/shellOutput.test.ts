import { expect, test } from "vitest";
import { asConsoleBlock, asTyped, commandIn, reportIn, splitConsoleBlocks } from "./shellOutput";

test("output comes back from a message as it was, and mentions no file meanwhile", () => {
  const output = "see @.env, me@example.org\n```\n  café";
  const block = asConsoleBlock(output);
  expect(block).not.toMatch(/\s@/);
  expect(block).toContain("me@example.org");
  expect(splitConsoleBlocks(`Why?\n\n${block}\n\nThanks`)).toEqual(["Why?", output, "Thanks"]);
  expect(splitConsoleBlocks(" plain\n```js\n1\n```")).toEqual([" plain\n```js\n1\n```"]);
});

test("a report is read with or without output, and only if it is the whole message", () => {
  const told = (body: string): string => `I ran this in my shell (exit status 2):\n\n${asConsoleBlock(body)}`;
  expect(reportIn(told("$ ls @a\none\n\ntwo"))).toEqual({
    command: "ls @a",
    output: "one\n\ntwo",
    exitCode: 2,
  });
  expect(reportIn(told("$ true"))).toEqual({ command: "true", output: "", exitCode: 2 });
  expect([told("$ true"), `${told("$ true")}\nWhy?`].map(asTyped)).toEqual([
    "!true",
    `${told("$ true")}\nWhy?`,
  ]);
});

test("a command of several lines is recalled whole, and without its output", () => {
  const told = `I ran these 2 lines in my shell (exit status 0):\n\n${asConsoleBlock("$ cd build &&\nls\n> out")}`;
  expect(asTyped(told)).toBe("!cd build &&\nls");
});

test("only a leading ! asks for a command", () => {
  const drafts = ["!ls -l ", "! ls", "!", " !ls", "![a](b)", "!!! no", "Hi!"];
  expect(drafts.map(commandIn)).toEqual(["ls -l", "ls", "", undefined, undefined, undefined, undefined]);
});
