import { expect, test } from "vitest";
import type { Item } from "../protocol";
import { answerTo } from "./useCommitMessage";

const prompt = (text: string): Item => ({ kind: "prompt", id: text, text, images: [], steered: false });
const said = (text: string): Item => ({ kind: "text", id: text, text, streaming: false, note: false });

test.each([
  ["Round prices\n", "Round prices"],
  ["```text\nRound prices\n\nTo the cent.\n```", "Round prices\n\nTo the cent."],
  ["Here it is:\n\n```\nRound prices\n```", "Round prices"],
  ["Round prices\n\nAs in:\n```\nround(2)\n```", "Round prices\n\nAs in:\n```\nround(2)\n```"],
])("the answer %j is the message %j", (answer, message) => {
  const thread = [prompt("Draft"), said("Let me look."), said(answer), prompt("Next"), said("Other")];
  expect(answerTo("Draft", thread)).toBe(message);
});

test("what was said before the prompt is no answer", () => {
  expect(answerTo("Draft", [said("Earlier"), prompt("Draft")])).toBeUndefined();
});
