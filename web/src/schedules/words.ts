/** A schedule's rule in words. */

import { inWords } from "../panel/cron";
import { language } from "../wording";
import { t } from "../wording/schedules";
import { LAST_DAY, ruleOf } from "./rule";
import { ownZone, timeOfDay, weekday } from "./times";

const list = new Intl.ListFormat(language);

export const monthDayInWords = (day: string): string =>
  day === LAST_DAY ? t.rule.lastDay : t.rule.monthDay(Number(day));

/** A cron line in words: ours if the editor's choices can express it, and cronstrue's otherwise. */
export function cronInWords(cron: string): string {
  const rule = ruleOf(cron);
  const time = timeOfDay(rule.time);
  switch (rule.repeat) {
    case "daily":
    case "weekdays":
      return t.rule[rule.repeat](time);
    case "days":
      return t.rule.days(list.format(rule.days.map((day) => weekday(day, "long"))), time);
    case "monthly":
      return t.rule.monthly(monthDayInWords(rule.monthDay), time);
    case "hours":
      return t.rule.hours(rule.hours, rule.past);
    case "minutes":
      return t.rule.minutes(rule.minutes);
    case "cron":
      return inWords(cron) ?? cron;
  }
}

/** The zone is named unless it is the browser's. */
export function ruleInWords({ cron, zone }: { cron: string | null; zone: string }): string {
  if (!cron) return t.rule.once;
  return zone === ownZone ? cronInWords(cron) : t.rule.inZone(cronInWords(cron), zone.replaceAll("_", " "));
}
