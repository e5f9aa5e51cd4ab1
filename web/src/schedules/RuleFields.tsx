import type { JSX } from "preact";
import { useId, useMemo } from "preact/hooks";
import { sentenceOf } from "../design/sentenceOf";
import { useService } from "../service/context";
import { useEvery } from "../service/useEvery";
import { useLastRead } from "../service/useLookup";
import { t } from "../wording/schedules";
import { Input, Select } from "./fields";
import { NextTimes, nextLabel } from "./NextTimes";
import { cronOf, HOUR_STEPS, MINUTE_STEPS, MONTH_DAYS, REPEATS, type Rule, repeating, WEEK } from "./rule";
import { weekday } from "./times";
import { monthDayInWords, ruleInWords } from "./words";

const MINUTES = Array.from({ length: 60 }, (_, minute) => minute);
const SHORTEST_MONTH = 28;
const PREVIEW_MS = 10_000;

interface Props {
  rule: Rule;
  zone: string;
  onChange(fields: { rule?: Rule; zone?: string }): void;
}

export function RuleFields({ rule, zone, onChange }: Props): JSX.Element {
  const words = t.scheduleEditor;
  const set = (fields: Partial<Rule>): void => onChange({ rule: { ...rule, ...fields } });
  const { repeat } = rule;
  const hint =
    repeat === "cron"
      ? words.cronHint
      : repeat === "monthly" && Number(rule.monthDay) > SHORTEST_MONTH && words.shortMonths;
  return (
    <div class="card">
      <div class="schedule-fields">
        <Select
          label={words.repeat}
          look="repeat"
          values={REPEATS}
          chosen={repeat}
          nameOf={(each) => words.repeats[each]}
          onPick={(each) => set(repeating(rule, each))}
        />
        {repeat === "days" && <Days days={rule.days} onPick={(days) => set({ days })} />}
        {repeat === "monthly" && (
          <Select
            label={words.monthDay}
            values={MONTH_DAYS}
            chosen={rule.monthDay}
            nameOf={monthDayInWords}
            onPick={(monthDay) => set({ monthDay })}
          />
        )}
        {repeat === "hours" || repeat === "minutes" ? (
          <Select
            label={words.every}
            values={repeat === "hours" ? HOUR_STEPS : MINUTE_STEPS}
            chosen={rule[repeat]}
            nameOf={words[repeat]}
            onPick={(step) => set({ [repeat]: step })}
          />
        ) : repeat === "cron" ? (
          <Input
            label={words.cron}
            look="cron"
            required
            value={rule.cron}
            onInput={(cron) => set({ cron })}
          />
        ) : (
          <Input
            label={words.time}
            type="time"
            required
            value={rule.time}
            onInput={(time) => set({ time })}
          />
        )}
        {repeat === "hours" && (
          <Select
            label={words.past}
            values={MINUTES}
            chosen={rule.past}
            nameOf={String}
            onPick={(past) => set({ past })}
          />
        )}
        <ZoneField zone={zone} onInput={(zone) => onChange({ zone })} />
        {hint && <p class="small muted">{hint}</p>}
      </div>
      <Preview rule={rule} zone={zone.trim()} />
    </div>
  );
}

/** A text field with suggestions, in which a city is found by its own name, whatever its continent. */
function ZoneField({ zone, onInput }: { zone: string; onInput(zone: string): void }): JSX.Element {
  const id = useId();
  const zones = useMemo(
    () => [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])].map((each) => <option value={each} />),
    [],
  );
  return (
    <>
      <Input label={t.scheduleEditor.zone} look="zone" list={id} required value={zone} onInput={onInput} />
      <datalist id={id}>{zones}</datalist>
    </>
  );
}

function Days({ days, onPick }: { days: number[]; onPick(days: number[]): void }): JSX.Element {
  return (
    <fieldset class="days" aria-label={t.scheduleEditor.days}>
      {WEEK.map((day) => (
        <button
          key={day}
          type="button"
          class="button"
          title={weekday(day, "long")}
          aria-pressed={days.includes(day)}
          onClick={() => onPick(WEEK.filter((each) => days.includes(each) !== (each === day)))}
        >
          {weekday(day, "short").replace(".", "")}
        </button>
      ))}
    </fieldset>
  );
}

/** The rule as the service reads it. Its answer to the last rule stays until the next comes, so nothing jumps. */
function Preview({ rule, zone }: { rule: Rule; zone: string }): JSX.Element {
  const { status } = useService();
  const cron = cronOf(rule);
  const times = useLastRead(cron && zone ? { type: "preview_schedule", cron, zone } : undefined);
  useEvery(PREVIEW_MS, times.refresh, []);
  const { failure, value } = times;
  const fault = failure && failure.code !== "offline" && sentenceOf(failure);
  const missing = !cron && rule.repeat === "days" && rule.days.length === 0 && t.scheduleEditor.noDays;
  return (
    <div class="rule-preview" aria-busy={!times.current}>
      <p role="status" class={fault || missing ? "fault" : undefined}>
        {fault || missing || (cron && <strong>{ruleInWords({ cron, zone: value?.zone ?? zone })}</strong>)}{" "}
        {!fault && rule.repeat !== "cron" && <code class="muted">{cron}</code>}
      </p>
      {value && status.value === "online" && (
        <div class="muted">
          <span>{nextLabel(value.zone)}</span> <NextTimes times={value.upcoming} />
        </div>
      )}
    </div>
  );
}
