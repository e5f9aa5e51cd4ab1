import { afterEach, expect, test, vi } from "vitest";

/** The page's modules as a browser in that language and zone would load them. */
async function loadIn(language: string, zone = "Europe/Paris") {
  vi.resetModules();
  vi.stubEnv("TZ", zone);
  vi.spyOn(navigator, "languages", "get").mockReturnValue([language]);
  await (await import("../wording")).loadWording();
  return { ...(await import("./words")), ...(await import("./times")), ...(await import("./moments")) };
}

afterEach(() => vi.unstubAllEnvs());

const plain = (text: string): string => text.replace(/\s/g, " ");
const seconds = (iso: string): number => Date.parse(iso) / 1000;

const RULES = [
  ["0 3 * * *", "Every day at 3:00 AM", "Tous les jours à 03:00"],
  ["30 18 * * 1-5", "Every weekday at 6:30 PM", "Du lundi au vendredi à 18:30"],
  ["0 9 * * 0,3", "Every Wednesday and Sunday at 9:00 AM", "Chaque mercredi et dimanche à 09:00"],
  ["0 9 1 * *", "On the 1st of each month at 9:00 AM", "Le 1er de chaque mois à 09:00"],
  ["0 9 L * *", "On the last day of each month at 9:00 AM", "Le dernier jour de chaque mois à 09:00"],
  ["15 */6 * * *", "Every 6 hours, at 15 past", "Toutes les 6 heures, à la minute 15"],
  ["* * * * *", "Every minute", "Toutes les minutes"],
  ["0 9 * 6 *", "At 9:00 AM, every day, only in June", "À 09:00, tous les jours, uniquement en juin"],
  ["no such line", "no such line", "no such line"],
];

test.each(["en", "fr"])(
  "a rule is put in words, with its zone unless that is the browser's (%s)",
  async (language) => {
    const { ruleInWords } = await loadIn(language);
    const said = RULES.map(([cron]) => plain(ruleInWords({ cron, zone: "Europe/Paris" })));
    expect(said).toEqual(RULES.map((row) => row[language === "en" ? 1 : 2]));
    expect(plain(ruleInWords({ cron: RULES[0][0], zone: "America/New_York" }))).toBe(
      `${said[0]} (America/New York)`,
    );
  },
);

test("tomorrow is the calendar's next day, also when the clocks change in the night", async () => {
  const { momentInWords, offersAt, asField, fromField } = await loadIn("en");
  const now = seconds("2027-03-27T23:30+01:00");
  const offers = offersAt(now).map(([offer, at]) => [offer, plain(momentInWords(at, now)), asField(at)]);
  expect(offers).toEqual([
    ["hour", "tomorrow at 12:30 AM", "2027-03-28T00:30"],
    ["tomorrow", "tomorrow at 9:00 AM", "2027-03-28T09:00"],
  ]);
  expect(fromField("2027-03-28T09:00")).toBe(seconds("2027-03-28T07:00Z"));
  expect(plain(momentInWords(seconds("2027-03-29T00:10+02:00"), now))).toBe("Mon, Mar 29 at 12:10 AM");
  expect(plain(momentInWords(seconds("2028-03-01T09:00+01:00"), now))).toBe("Mar 1, 2028 at 9:00 AM");
});

test("the small hours offer the same day's morning, and no offer is less than an hour away", async () => {
  const { offersAt } = await loadIn("en");
  const offered = (time: string) => offersAt(seconds(`2027-01-12T${time}+01:00`)).map(([offer]) => offer);
  expect(offered("01:00")).toEqual(["hour", "morning", "tonight", "tomorrow"]);
  expect(offered("08:30")).toEqual(["hour", "tonight", "tomorrow"]);
  expect(offered("20:30")).toEqual(["hour", "tomorrow"]);
});
