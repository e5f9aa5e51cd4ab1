import { expect, test } from "vitest";
import { CAPABILITIES, type Run, SPLIT_FROM, UNTOLD_CAPABILITIES } from "../protocol";
import { can, withCapabilities } from "./capabilities";

test("a worker from before there were other agents keeps all that it could do", () => {
  const all = CAPABILITIES["claude-sdk"] ?? [];
  const capabilities = all.filter((each) => !UNTOLD_CAPABILITIES.includes(each) && !(each in SPLIT_FROM));
  const run = withCapabilities({ driver: "claude-sdk", capabilities } as Run);
  expect(new Set(run.capabilities)).toEqual(new Set(all));
});

test("what a present worker leaves out, its agent lacks", () => {
  const run = { agent_title: "Codex", driver: "acp", capabilities: ["controls"] } as Run;
  expect([can(withCapabilities(run), "rules"), can(withCapabilities(run), "rewind")]).toEqual([false, false]);
});
