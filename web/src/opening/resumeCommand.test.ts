import { expect, test } from "vitest";
import { resumeCommand } from "./resumeCommand";

test("plain words are left bare, and a session with no folder needs no cd", () => {
  expect(resumeCommand("5e55-1", "/work/my-app.v2")).toBe("cd /work/my-app.v2 && claude --resume 5e55-1");
  expect(resumeCommand("5e55-1", null)).toBe("claude --resume 5e55-1");
});

test("anything else is quoted, with quotes and backslashes outside the quotes", () => {
  expect(resumeCommand("a;b", String.raw`/l'été\ $HOME`)).toBe(
    String.raw`cd '/l'\''été'\\' $HOME' && claude --resume 'a;b'`,
  );
});
