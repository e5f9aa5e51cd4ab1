/** When a schedule fires, as the editor's choices, and the cron line that says the same. */

export const REPEATS = ["daily", "weekdays", "days", "monthly", "hours", "minutes", "cron"] as const;

// Cron counts from the top of each hour and from midnight, so only these steps give even gaps.
export const MINUTE_STEPS = [1, 2, 5, 10, 15, 20, 30];
export const HOUR_STEPS = [1, 2, 3, 4, 6, 8, 12];

/** By cron's numbers, from Monday. */
export const WEEK = [1, 2, 3, 4, 5, 6, 0];
export const LAST_DAY = "L";
export const MONTH_DAYS = [...Array.from({ length: 31 }, (_, index) => String(index + 1)), LAST_DAY];

/** It holds the fields of every way to repeat, so that trying another way loses none of them. */
export interface Rule {
  repeat: (typeof REPEATS)[number];
  /** As a time field gives it: `09:30`, or nothing while it is incomplete. */
  time: string;
  days: number[];
  monthDay: string;
  hours: number;
  /** The minutes past the hour, with `hours`. */
  past: number;
  minutes: number;
  cron: string;
}

export const USUAL_RULE: Rule = {
  repeat: "daily",
  time: "09:00",
  days: [1],
  monthDay: "1",
  hours: 1,
  past: 0,
  minutes: 30,
  cron: "",
};

const every = (step: number): string => (step === 1 ? "*" : `*/${step}`);

/** Undefined while a choice is missing. */
export function cronOf(rule: Rule): string | undefined {
  const [hour, minute] = rule.time.split(":").map(Number);
  const at = (days: string): string | undefined => (rule.time ? `${minute} ${hour} ${days}` : undefined);
  switch (rule.repeat) {
    case "daily":
      return at("* * *");
    case "weekdays":
      return at("* * 1-5");
    case "days":
      return rule.days.length ? at(`* * ${rule.days.toSorted().join(",")}`) : undefined;
    case "monthly":
      return at(`${rule.monthDay} * *`);
    case "hours":
      return `${rule.past} ${every(rule.hours)} * * *`;
    case "minutes":
      return `${every(rule.minutes)} * * * *`;
    case "cron":
      return rule.cron.trim() || undefined;
  }
}

/** The choices that give exactly this line. If none do, the rule is the line itself. */
export function ruleOf(cron: string): Rule {
  const fields = cron.trim().split(/\s+/);
  const [minute = "", hour = "", monthDay = "", , weekdays = ""] = fields;
  const guesses: Partial<Rule>[] = MINUTE_STEPS.map((minutes) => ({ repeat: "minutes", minutes }));
  if (/^[1-5]?\d$/.test(minute)) {
    guesses.push(...HOUR_STEPS.map((hours) => ({ repeat: "hours" as const, hours, past: Number(minute) })));
    if (/^(1?\d|2[0-3])$/.test(hour)) {
      const time = `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;
      const days = WEEK.filter((day) => weekdays.split(",").includes(String(day)));
      guesses.push({ repeat: "daily", time }, { repeat: "weekdays", time }, { repeat: "days", time, days });
      if (MONTH_DAYS.includes(monthDay)) guesses.push({ repeat: "monthly", time, monthDay });
    }
  }
  const rules = guesses.map((guess) => ({ ...USUAL_RULE, ...guess }));
  return rules.find((rule) => cronOf(rule) === fields.join(" ")) ?? { ...USUAL_RULE, repeat: "cron", cron };
}

/** Switches the rule to another way of repeating, and keeps as much of its times as that way can express. */
export function repeating(rule: Rule, repeat: Rule["repeat"]): Rule {
  if (repeat === "cron") return { ...rule, repeat, cron: cronOf(rule) ?? rule.cron };
  const typed = rule.repeat === "cron" ? ruleOf(rule.cron) : rule;
  return { ...(typed.repeat === "cron" ? rule : typed), repeat };
}
