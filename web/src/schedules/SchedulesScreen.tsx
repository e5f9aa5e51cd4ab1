import "../history/history.css";
import { CalendarClock, ChevronLeft } from "lucide-preact";
import type { JSX } from "preact";
import { placeAddress } from "../browser/routing";
import { ButtonLink } from "../design/buttons";
import { Loading, Placeholder } from "../design/Placeholder";
import { useService } from "../service/context";
import { t } from "../wording/schedules";
import { Details } from "./Details";
import { blankDraft, type Draft, draftOf } from "./draft";
import { Editor } from "./Editor";
import { Overview } from "./Overview";
import { runOf } from "./parts";
import { ruleOf } from "./rule";

const EXAMPLES = { nightly: "0 3 * * *", morning: "30 8 * * 1-5", weekly: "0 9 * * 1" };

const isExample = (name: string): name is keyof typeof EXAMPLES => Object.hasOwn(EXAMPLES, name);

/** The list, one schedule, or the editor: `addresses.ts` writes the query. */
export function SchedulesScreen({ query }: { query: URLSearchParams }): JSX.Element {
  const { schedules, listing, welcome, withTilde } = useService();
  const [all, origin, edited] = [schedules.all.value, query.get("add"), query.get("edit")];
  const id = edited ?? query.get("schedule");
  if (!all || !listing.runs.value) return <Loading />;
  if (origin !== null) {
    const example = isExample(origin) && {
      text: t.schedules.examples[origin].text,
      rule: ruleOf(EXAMPLES[origin]),
    };
    const folder = withTilde(welcome.value?.demo?.folder ?? "");
    return <Editor key={origin} name={origin} initial={() => ({ ...blankDraft(), folder, ...example })} />;
  }
  if (id === null) return <Overview schedules={all} />;
  const schedule = all.find((each) => each.id === id);
  if (schedule && edited) {
    const initial = (): Draft => {
      const draft = draftOf(schedule);
      const run = runOf(schedule, listing.runs.peek())?.run ?? draft.run;
      return { ...draft, run, folder: withTilde(draft.folder) };
    };
    return <Editor key={id} name={id} initial={initial} schedule={schedule} />;
  }
  return (
    <>
      <ButtonLink
        tone="quiet all-schedules"
        icon={ChevronLeft}
        label={t.schedules.all}
        href={placeAddress("schedules")}
      />
      {schedule ? (
        <Details key={id} schedule={schedule} />
      ) : (
        <Placeholder icon={CalendarClock} title={t.schedules.gone} level={1} />
      )}
    </>
  );
}
