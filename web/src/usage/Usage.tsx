import "./usage.css";
import { ChartNoAxesColumn } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { Link, placeAddress } from "../browser/routing";
import { useRemembered } from "../browser/visits";
import { Button } from "../design/buttons";
import { Placeholder } from "../design/Placeholder";
import { Segments } from "../design/Segments";
import { Awaiting, Heading, Section } from "../history/parts";
import type { Share, UsageReport } from "../protocol";
import { useService } from "../service/context";
import { usePolled } from "../service/useLookup";
import { folderName, modelName } from "../wording/format";
import { t } from "../wording/history";
import { Chart } from "./Chart";
import { costOf, SpendTable } from "./SpendTable";
import { amount, type Measure, TOKEN_KINDS } from "./series";

const ROWS_AT_FIRST = 8;

export function Usage(): JSX.Element {
  const [days, setDays] = useRemembered<number | undefined>("days", undefined);
  const lookup = usePolled({ type: "usage", days });
  const report = lookup.value;
  const periods = [
    ...[7, 30, 90].map((value) => ({ value, name: t.usage.lastDays(value) })),
    { value: undefined, name: t.usage.all },
  ];
  return (
    <>
      <Heading title={t.places.usage} about={t.usage.about}>
        <Segments label={t.usage.period} segments={periods} chosen={days} onPick={setDays} />
      </Heading>
      <Awaiting lookup={lookup} />
      {report && report.messages > 0 && <Figures report={report} />}
      {report?.messages === 0 && !report.progress && (
        <Placeholder icon={ChartNoAxesColumn} title={t.usage.none} />
      )}
    </>
  );
}

function Figures({ report }: { report: UsageReport }): JSX.Element {
  const { withTilde } = useService();
  const [chosen, setChosen] = useRemembered<Measure | undefined>("measure", undefined);
  // A chart of costs would hide the models that have no price.
  const measure = chosen ?? (report.unpriced_messages ? "output_tokens" : "cost");
  const names = { cost: t.usage.cost, ...t.usage.tokens };
  const unpriced = report.models
    .filter((model) => model.unpriced_messages)
    .map((model) => modelName(model.name) || t.usage.unknown);
  const ranked = (shares: Share[]): Share[] =>
    shares.toSorted((a, b) => amount(b, measure) - amount(a, measure));
  const project = (cwd: string): JSX.Element => (
    <Link href={placeAddress("projects", { cwd })} title={cwd}>
      {cwd ? folderName(cwd) : t.projects.unknownFolder} <span class="muted">{withTilde(cwd)}</span>
    </Link>
  );
  return (
    <>
      <div class="stack">
        <div class="overview card">
          <fieldset class="totals" aria-label={t.usage.measure}>
            {(["cost", ...TOKEN_KINDS] as const).map((each) => (
              <button
                key={each}
                type="button"
                aria-pressed={each === measure}
                onClick={() => setChosen(each)}
              >
                <span class="aside muted">{names[each]}</span>{" "}
                <strong>{each === "cost" ? costOf(report) : t.common.compact(report[each])}</strong>
              </button>
            ))}
          </fieldset>
          <Chart report={report} measure={measure} name={names[measure]} />
        </div>
        {unpriced.length > 0 && (
          <p class="aside muted">{t.usage.unpriced(report.unpriced_messages, unpriced.join(", "))}</p>
        )}
      </div>
      <Table of="projects" shares={ranked(report.projects)} measure={measure} label={project} />
      <Table
        of="models"
        shares={ranked(report.models)}
        measure={measure}
        label={(name) => modelName(name) || t.usage.unknown}
      />
      <Table
        of="days"
        shares={report.days.toReversed()}
        measure={measure}
        label={(day) => t.common.date(day, { dateStyle: "medium" })}
      />
    </>
  );
}

interface TableProps {
  of: keyof typeof t.usage.by;
  shares: Share[];
  measure: Measure;
  label(name: string): ComponentChildren;
}

function Table({ of, shares, measure, label }: TableProps): JSX.Element {
  const [whole, setWhole] = useRemembered(`all ${of}`, false);
  const rows = shares
    .slice(0, whole ? undefined : ROWS_AT_FIRST)
    .map((spend) => ({ label: label(spend.name), spend }));
  return (
    <Section title={t.usage.by[of]}>
      <SpendTable column={t.usage.column[of]} rows={rows} measure={measure} />
      {rows.length < shares.length && (
        <Button
          tone="more"
          label={t.projects.more(shares.length - rows.length)}
          onClick={() => setWhole(true)}
        />
      )}
    </Section>
  );
}
