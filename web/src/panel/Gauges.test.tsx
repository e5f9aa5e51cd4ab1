import { render } from "preact";
import { expect, test } from "vitest";
import { ServiceContext } from "../service/context";
import { Hub } from "../service/Hub";
import { Gauges } from "./Gauges";

test("each rate limit says how much is used and when it resets", () => {
  const service = new Hub("/");
  const limits = [
    { id: "", status: "allowed", used: null, resets_at: null },
    { id: "five_hour", status: "allowed_warning", used: 0.91, resets_at: service.clock.now.value + 7530 },
    { id: "new_kind", status: "rejected", used: null, resets_at: null },
  ];
  const page = document.createElement("div");
  render(
    <ServiceContext value={service}>
      <Gauges context={null} cost={null} limits={limits} />
    </ServiceContext>,
    page,
  );
  const lines = [...page.querySelectorAll("dt, dd")].map((line) => line.textContent.trim());
  expect(lines).toEqual([
    "Five-hour limit",
    expect.stringMatching(/^91% Resets in 2\u00a0h 5\u00a0min · .*\d/),
    "new_kind",
    "reached",
  ]);
});
