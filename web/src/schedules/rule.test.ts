import fc from "fast-check";
import { expect, test } from "vitest";
import { cronOf, HOUR_STEPS, MINUTE_STEPS, MONTH_DAYS, repeating, ruleOf, USUAL_RULE, WEEK } from "./rule";

const SEEDED = { seed: 16, numRuns: 2000 };

const two = (value) => String(value).padStart(2, "0");
const time = fc.tuple(fc.nat(23), fc.nat(59)).map((parts) => parts.map(two).join(":"));
const choices = (repeat, fields) => fc.record({ repeat: fc.constant(repeat), ...fields });
const rule = fc
  .oneof(
    choices("daily", { time }),
    choices("weekdays", { time }),
    choices("days", { time, days: fc.subarray(WEEK, { minLength: 1 }) }),
    choices("monthly", { time, monthDay: fc.constantFrom(...MONTH_DAYS) }),
    choices("hours", { hours: fc.constantFrom(...HOUR_STEPS), past: fc.nat(59) }),
    choices("minutes", { minutes: fc.constantFrom(...MINUTE_STEPS) }),
  )
  .map((chosen) => ({ ...USUAL_RULE, ...chosen }));

test("the editor's choices come back from their cron line, and from a visit to the field for one", () => {
  const property = fc.property(rule, (chosen) => {
    expect(ruleOf(cronOf(chosen))).toEqual(chosen);
    expect(repeating(repeating(chosen, "cron"), chosen.repeat)).toEqual(chosen);
  });
  fc.assert(property, SEEDED);
});

test("a cron line comes back from the editor as it was, whether or not the choices can say it", () => {
  const odd = fc.constantFrom("*/7", "*/15", "1-5", "0,6", "6,0", "1,1", "07", "7", "L", "MON", "60", "-1");
  const field = fc.oneof({ weight: 2, arbitrary: fc.constant("*") }, fc.nat(32).map(String), odd);
  const property = fc.property(fc.array(field, { minLength: 4, maxLength: 6 }), (fields) => {
    expect(cronOf(ruleOf(fields.join(" ")))).toBe(fields.join(" "));
  });
  fc.assert(property, SEEDED);
});

test.each([
  [{ repeat: "daily", time: "00:05" }, "5 0 * * *"],
  [{ repeat: "weekdays", time: "18:30" }, "30 18 * * 1-5"],
  [{ repeat: "days", days: [3, 6, 0] }, "0 9 * * 0,3,6"],
  [{ repeat: "monthly", monthDay: "L" }, "0 9 L * *"],
  [{ repeat: "hours", hours: 6, past: 15 }, "15 */6 * * *"],
  [{ repeat: "minutes", minutes: 1 }, "* * * * *"],
  [{ repeat: "days", days: [] }, undefined],
  [{ repeat: "daily", time: "" }, undefined],
  [{ repeat: "cron", cron: " " }, undefined],
])("%j is the line %s", (chosen, line) => {
  expect(cronOf({ ...USUAL_RULE, ...chosen })).toBe(line);
});

test("a step that would leave uneven gaps stays a cron line", () => {
  expect(["*/7 * * * *", "0 */5 * * *"].map((line) => ruleOf(line).repeat)).toEqual(["cron", "cron"]);
});
