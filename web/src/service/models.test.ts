import { expect, test } from "vitest";
import { Hub } from "./Hub";
import { entryFor, knownModels } from "./models";

test("a model goes by its family's name only until the real list is known", () => {
  const aliases = knownModels(new Hub("/")).value;
  expect(entryFor(aliases, "claude-opus-5-6")?.name).toBe("Opus");
  expect(entryFor(aliases, "other-model")).toBeUndefined();
  const listed = aliases.map((model) => ({ ...model, resolved: `claude-${model.value}-9` }));
  expect(entryFor(listed, "claude-opus-5-6")).toBeUndefined();
});
