import cronstrue from "cronstrue";
import "cronstrue/locales/fr";
import { language } from "../wording";

/** Undefined for an expression that cannot be put in words. */
export function inWords(cron: string): string | undefined {
  try {
    return cronstrue.toString(cron, {
      locale: language,
      verbose: true,
      use24HourTimeFormat: language !== "en",
      trimHoursLeadingZero: language === "en",
    });
  } catch {
    return undefined;
  }
}
