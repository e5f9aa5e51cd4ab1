import { History } from "lucide-preact";
import type { JSX } from "preact";
import { Link } from "../browser/routing";
import { Breakdown } from "../design/Breakdown";
import { ButtonLink } from "../design/buttons";
import { projectName } from "../history/projectName";
import { settled, withoutColours } from "../output/terminalText";
import type { ToolUse } from "../protocol";
import { Awaiting } from "../screens/Awaiting";
import { Heading, Section } from "../screens/layout";
import { useService } from "../service/context";
import { useLookup } from "../service/useLookup";
import { SpendTable, Sums } from "../usage/SpendTable";
import { agentTitle, isDefaultAgent } from "../wording/agents";
import { t } from "../wording/history";

/** One session's diagnostics. */
export function Report({ session }: { session: string }): JSX.Element {
  const { replayAddress } = useService();
  const lookup = useLookup({ type: "report_session", session });
  const report = lookup.value;
  if (!report) {
    return (
      <>
        <Heading title={t.places.diagnostics} />
        <Awaiting lookup={lookup} />
      </>
    );
  }
  const parts = Object.entries(report.seconds).map(([whose, value]) => ({
    name: t.report.whose(whose),
    value,
    figure: t.common.duration(value),
  }));
  const seconds = parts.reduce((total, part) => total + part.value, 0);
  const threads = [
    { label: t.report.main, spend: report.main },
    { label: t.report.subagents, spend: report.subagents },
  ];
  const about = [
    !isDefaultAgent(report.agent) && agentTitle(report.agent),
    projectName(report.cwd),
    t.report.summary(report.prompts, seconds),
    report.damaged_lines && t.diagnostics.skipped(report.damaged_lines),
  ];
  return (
    <>
      <Heading title={report.title || t.projects.untitled} about={about.filter(Boolean).join(" · ")}>
        <ButtonLink icon={History} label={t.bar.replay} href={replayAddress(session)} />
      </Heading>
      <Section title={t.report.time}>
        <div class="sheet card stack">
          <Breakdown parts={parts} whole={seconds} />
        </div>
      </Section>
      <Section title={t.report.tokens}>
        <SpendTable
          column={t.report.thread}
          rows={threads.filter((row, index) => !index || row.spend.messages)}
          measure="output_tokens"
        />
      </Section>
      <Section title={t.report.tools}>
        {report.tools.length ? (
          <Tools session={session} tools={report.tools} />
        ) : (
          <p class="sheet card muted">{t.report.noTools}</p>
        )}
      </Section>
      <Section title={t.report.incidents}>
        <ul class="findings card plain-list">
          {report.incidents.length === 0 && <li class="muted">{t.report.noIncidents}</li>}
          {report.incidents.map(({ kind, at, detail }, index) => (
            <li key={index}>
              <strong>{t.report.kinds[kind]}</strong>
              <div class="wrapped muted">{detail}</div>
              <span class="aside muted">{at && t.common.moment(at)}</span>
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}

function Tools({ session, tools }: { session: string; tools: ToolUse[] }): JSX.Element {
  const { replayAddress } = useService();
  return (
    <div class="stack">
      <Sums columns={t.report.columns}>
        {tools.map(({ tool, calls, failures, seconds, result_chars }) => (
          <tr key={tool}>
            <th scope="row">{t.thread.toolName(tool)}</th>
            <td>{t.common.number(calls)}</td>
            <td class={failures ? "failing" : undefined}>{t.common.number(failures)}</td>
            <td>{t.common.duration(seconds)}</td>
            <td>{t.common.bytes(result_chars)}</td>
          </tr>
        ))}
      </Sums>
      {tools
        .filter((use) => use.failures)
        .map(({ tool, last_error, last_failed_call: item }) => {
          const label = t.report.lastFailure(t.thread.toolName(tool));
          return (
            <div key={tool} class="failure stack">
              <p class="aside">
                {item ? <Link href={replayAddress(session, { item })}>{label}</Link> : label}
              </p>
              <p class="output mono">{withoutColours(settled(last_error))}</p>
            </div>
          );
        })}
    </div>
  );
}
