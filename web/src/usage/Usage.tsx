import "./usage.css";
import { ChartNoAxesColumn } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { Link } from "../browser/routing";
import { useRemembered } from "../browser/visits";
import { Button } from "../design/buttons";
import { MachineTag } from "../design/MachineTag";
import { Placeholder } from "../design/Placeholder";
import { Segments } from "../design/Segments";
import { projectName } from "../history/projectName";
import type { Share, UsageReport } from "../protocol";
import { Awaiting } from "../screens/Awaiting";
import { Heading, Section } from "../screens/layout";
import { type Answer, useEverywhere } from "../screens/useEverywhere";
import { usePolled } from "../service/useLookup";
import { agentTitle, isDefaultAgent } from "../wording/agents";
import { modelName } from "../wording/format";
import { t } from "../wording/history";
import { Chart } from "./Chart";
import { costOf, SpendTable, tokensOf } from "./SpendTable";
import { amount, type Measure, TOKEN_KINDS } from "./series";
import { REPORT, type Summed, summed } from "./sums";

const ROWS_AT_FIRST = 8;

export function Usage(): JSX.Element {
  const [days, setDays] = useRemembered<number | undefined>("days", undefined);
  const { own, answers, isShared, busy, others } = useEverywhere(
    () => usePolled({ type: "usage", days }),
    REPORT,
  );
  const report = summed(answers.map(({ value }) => value));
  const periods = [
    ...[7, 30, 90].map((value) => ({ value, name: t.usage.lastDays(value) })),
    { value: undefined, name: t.usage.all },
  ];
  return (
    <>
      <Heading title={t.places.usage} about={t.usage.about}>
        <Segments label={t.usage.period} segments={periods} chosen={days} onPick={setDays} />
      </Heading>
      <Awaiting lookup={own} />
      {others}
      {report.messages > 0 && <Figures report={report} answers={answers} isShared={isShared} />}
      {report.messages === 0 && own.value && !own.value.progress && !busy && (
        <Placeholder icon={ChartNoAxesColumn} title={t.usage.none} />
      )}
    </>
  );
}

interface FiguresProps {
  report: Summed;
  answers: Answer<UsageReport>[];
  isShared: boolean;
}

function Figures({ report, answers, isShared }: FiguresProps): JSX.Element {
  const [chosen, setChosen] = useRemembered<Measure | undefined>("measure", undefined);
  // A chart of costs would hide the models that have no price.
  const measure = chosen ?? (report.unpriced_messages ? "output_tokens" : "cost");
  const names = { cost: t.usage.cost, ...t.usage.tokens };
  const unpriced = report.models
    .filter((model) => model.unpriced_messages)
    .map((model) => modelName(model.name) || t.usage.unnamedModel);
  const hasOtherAgents = report.agents?.some(({ name }) => !isDefaultAgent(name));
  const ranked = <Spent extends Share>(shares: Spent[]): Spent[] =>
    shares.toSorted((a, b) => amount(b, measure) - amount(a, measure));
  const machines = answers.map(({ service, value }) => ({
    ...value,
    name: service.machine ?? t.everywhere.here,
  }));
  const projects = answers.flatMap(({ service, value }) =>
    value.projects.map((each) => ({ ...each, service })),
  );
  const project = ({ name: cwd, service }: (typeof projects)[number]): JSX.Element => (
    <Link href={service.placeAddress("projects", { cwd })} title={cwd}>
      {projectName(cwd)} <MachineTag name={service.machine} after=" " />
      <span class="muted">{service.withTilde(cwd)}</span>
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
                <strong>{each === "cost" ? costOf(report) : tokensOf(report, each)}</strong>
              </button>
            ))}
          </fieldset>
          <Chart report={report} measure={measure} name={names[measure]} />
        </div>
        {unpriced.length > 0 && (
          <p class="aside muted">
            {t.usage.unpriced(report.unpriced_messages, unpriced.join(", "))}{" "}
            {hasOtherAgents && t.usage.byTurn}
          </p>
        )}
      </div>
      {isShared && (
        <Table of="machines" shares={ranked(machines)} measure={measure} label={({ name }) => name} />
      )}
      {hasOtherAgents && (
        <Table
          of="agents"
          shares={ranked(report.agents)}
          measure={measure}
          label={({ name }) => agentTitle(name)}
        />
      )}
      <Table of="projects" shares={ranked(projects)} measure={measure} label={project} />
      <Table
        of="models"
        shares={ranked(report.models)}
        measure={measure}
        label={({ name }) => modelName(name) || t.usage.unnamedModel}
      />
      <Table
        of="days"
        shares={report.days.toReversed()}
        measure={measure}
        label={({ name }) => t.common.date(name, { dateStyle: "medium" })}
      />
    </>
  );
}

interface TableProps<Spent> {
  of: keyof typeof t.usage.by;
  shares: Spent[];
  measure: Measure;
  label(share: Spent): ComponentChildren;
}

function Table<Spent extends Share>({ of, shares, measure, label }: TableProps<Spent>): JSX.Element {
  const [whole, setWhole] = useRemembered(`all ${of}`, false);
  const rows = shares
    .slice(0, whole ? undefined : ROWS_AT_FIRST)
    .map((spend) => ({ label: label(spend), spend }));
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
