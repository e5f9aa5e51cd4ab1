import { useSaved } from "../design/useSaved";
import "../review/review.css";
import "./compare.css";
import { Columns3, FileClock } from "lucide-preact";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { Bar } from "../bar/Bar";
import { useFocusHeir } from "../design/focus";
import { Loading, Placeholder } from "../design/Placeholder";
import { useTitle } from "../design/useTitle";
import { ReviewBar } from "../review/comments/ReviewBar";
import { useService } from "../service/context";
import { nameAmong, rivalsIn } from "../service/groups";
import { titleOf } from "../wording/format";
import { t } from "../wording/groups";
import { type Column, type Followed, InColumn } from "./columns";
import { FileRows } from "./FileRows";
import { KeepDialog } from "./KeepDialog";
import { Progress } from "./Progress";
import { RivalCard } from "./RivalCard";
import { useKeeping } from "./useKeeping";

/** The runs of one prompt, side by side. */
export function CompareScreen({ group }: { group: string }): JSX.Element {
  const { listing, store } = useService();
  const words = t.comparing;
  const listed = listing.runs.value;
  const members = listed?.filter((run) => run.group === group) ?? [];
  const rivals = rivalsIn(members, group);
  const [followed, setFollowed] = useState<Record<string, Followed>>({});
  const [chosen, setChosen] = useState<string | undefined>(undefined);
  const [wanted, setWanted] = useState<{ key: string } | undefined>(undefined);
  const [keeping, onStarted] = useKeeping(group);
  const [dismissed, setDismissed] = useSaved<string>(store, `keepSeen.${group}`);
  const isKeeping = keeping?.is_over === false;
  const isKept = keeping?.is_over && keeping.steps.every((step) => step.run !== keeping.run || step.done);
  useTitle(t.places.compare);
  useFocusHeir(".compare", () => [".request", ".keeping", "h1"]);

  // A name such as "Codex 2" depends on the other runs. The names are frozen during a keep, while those runs leave
  // the list.
  const names = useRef(new Map<string, string>()).current;
  for (const run of members) if (!(keeping && names.has(run.run))) names.set(run.run, nameAmong(run, rivals));
  const columns = rivals.map(({ run }): Column => ({ run, name: names.get(run) ?? "", ...followed[run] }));
  const kept = columns.find(({ run }) => run === chosen);

  const dismiss = (): void => setDismissed(keeping?.keep);

  const [first] = rivals;
  const isRead = columns.every(({ compared }) => compared);
  const hasFiles = columns.some(({ compared }) => compared?.files.length);
  return (
    <main class="screen compare review" style={{ "--columns": columns.length }} data-columns={columns.length}>
      <Bar
        cwd={first?.repository ?? null}
        title={first ? titleOf(first) : t.places.compare}
        badges={first && <span class="tag">{t.comparing.from(rivals.length, first.base ?? "")}</span>}
      />
      <div class="scroller">
        {keeping && keeping.keep !== dismissed && (
          <Progress {...{ keeping, columns }} nameOf={(run) => names.get(run)} onDismiss={dismiss} />
        )}
        {!listed && <Loading />}
        {listed && !first && (
          <Placeholder icon={Columns3} title={words.none}>
            <p>{words.noneWhy}</p>
          </Placeholder>
        )}
        <div class="side-by-side">
          {rivals.map((run, series) => (
            <RivalCard
              key={run.run}
              {...{ run, series }}
              name={names.get(run.run) ?? ""}
              reviewers={members.filter(({ reviews }) => reviews === run.work)}
              standing={isKeeping ? "frozen" : rivals.length > 1 ? "rival" : "alone"}
              isKept={Boolean(isKept) && keeping?.run === run.run}
              onFollow={(news) => setFollowed((before) => ({ ...before, [run.run]: news }))}
              onKeep={() => setChosen(run.run)}
            />
          ))}
        </div>
        <section aria-label={words.files}>
          <FileRows {...{ columns, wanted }} />
        </section>
        {first && isRead && !hasFiles && <Placeholder icon={FileClock} title={words.nothingYet} />}
      </div>
      {columns.map((column, series) => (
        <section
          key={column.run}
          class="unsent"
          aria-label={words.commentsFor(column.name)}
          data-series={series}
        >
          <strong class="whose ellipsis">{column.name}</strong>
          <InColumn of={column}>
            <ReviewBar onShow={(key) => setWanted({ key })} />
          </InColumn>
        </section>
      ))}
      {kept && (
        <KeepDialog
          {...{ kept, members, onStarted }}
          nameOf={(run) => names.get(run) ?? run}
          onClose={() => setChosen(undefined)}
        />
      )}
    </main>
  );
}
