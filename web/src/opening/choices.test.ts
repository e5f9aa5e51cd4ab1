import { expect, test } from "vitest";
import type { FolderFacts } from "../protocol";
import { Hub } from "../service/Hub";
import { choicesFor, rememberChoices } from "./choices";

const { store } = new Hub("/");
const facts = { repository: "/shop", worktrees: 0 } as FolderFacts;
rememberChoices(store, "/shop", { agent: "codex", model: "gpt", effort: "low", new_worktree: true });

test("a repository's agent comes back with its model", () => {
  expect(choicesFor(store, facts, {})).toMatchObject({ agent: "codex", model: "gpt" });
  expect(choicesFor(store, facts, { agent: "codex", mode: "plan" })).toMatchObject({ model: "gpt" });
});

test.each([null, "gemini"])("the agent %s does not get the model of the repository's last one", (agent) => {
  expect(choicesFor(store, facts, { agent })).toMatchObject({
    model: null,
    effort: null,
    new_worktree: true,
  });
});
