import "./schedules.css";
import { CalendarClock, ChevronLeft } from "lucide-preact";
import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { placeAddress } from "../browser/routing";
import { newUuid } from "../browser/uuid";
import { ButtonLink } from "../design/buttons";
import { OnMachine } from "../design/OnMachine";
import { Placeholder } from "../design/Placeholder";
import type { Schedule } from "../protocol";
import { Awaiting } from "../screens/Awaiting";
import { useService } from "../service/context";
import { useLookup } from "../service/useLookup";
import { t } from "../wording/schedules";
import { Details } from "./Details";
import { BLANK_DRAFT, draftOf } from "./draft";
import { Editor } from "./Editor";
import { Overview } from "./Overview";
import { ruleOf } from "./rule";
import { runOf } from "./schedule";

const EXAMPLES = { nightly: "0 3 * * *", morning: "30 8 * * 1-5", weekly: "0 9 * * 1" };

const isExample = (name: string): name is keyof typeof EXAMPLES => Object.hasOwn(EXAMPLES, name);

/** The list, one schedule, or the editor: `addresses.ts` writes the query. */
export function SchedulesScreen({ query }: { query: URLSearchParams }): JSX.Element {
  const isList = ["add", "edit", "schedule"].every((key) => !query.has(key));
  if (isList) return <Overview />;
  return (
    <OnMachine name={query.get("machine")}>
      <OneSchedule query={query} />
    </OnMachine>
  );
}

function OneSchedule({ query }: { query: URLSearchParams }): JSX.Element {
  const { schedules, listing, machine, welcome, withTilde } = useService();
  const [all, origin, edited] = [schedules.all.value, query.get("add"), query.get("edit")];
  const id = edited ?? query.get("schedule") ?? "";
  const inEditor = useRef<Schedule>(undefined);
  const schedule = all?.find((each) => each.id === id);
  const toEdit = edited && schedule?.is_abridged ? edited : undefined;
  const version = useMemo(newUuid, [schedule]);
  const whole = useLookup(toEdit ? { type: "show_schedule", schedule: toEdit } : undefined, version);
  if (!all || !listing.runs.value) return <Awaiting lookup={{ value: undefined }} />;
  if (origin !== null) {
    const example = isExample(origin) && {
      text: t.schedules.examples[origin].text,
      rule: ruleOf(EXAMPLES[origin]),
    };
    const folder = withTilde(welcome.value?.demo?.folder ?? "");
    return <Editor key={origin} name={origin} initial={{ ...BLANK_DRAFT, machine, folder, ...example }} />;
  }
  const unabridged = toEdit ? (whole.current ? whole.value : undefined) : schedule;
  // If the schedule is removed in another tab, the editor stays open, so that what was typed is not lost.
  inEditor.current = [unabridged, inEditor.current].find((each) => each?.id === edited);
  if (toEdit && !inEditor.current) return <Awaiting lookup={{ ...whole, value: undefined }} />;
  if (inEditor.current) {
    const draft = draftOf(inEditor.current);
    const run = runOf(inEditor.current, listing.runs.value)?.run ?? draft.run;
    const initial = { ...draft, machine, run, folder: withTilde(draft.folder) };
    return <Editor key={id} name={id} initial={initial} schedule={inEditor.current} />;
  }
  return (
    <>
      <ButtonLink
        tone="quiet all-schedules"
        icon={ChevronLeft}
        label={t.schedules.all}
        href={placeAddress("schedules")}
      />
      <Awaiting lookup={{ value: all }} />
      {schedule ? (
        <Details key={id} schedule={schedule} />
      ) : (
        <Placeholder icon={CalendarClock} title={t.schedules.gone} level={1} />
      )}
    </>
  );
}
