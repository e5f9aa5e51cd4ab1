import { Power, X } from "lucide-preact";
import type { JSX } from "preact";
import { Link, runAddress } from "../browser/routing";
import { arrowKeys } from "../design/arrowKeys";
import { IconButton } from "../design/buttons";
import type { Proposal } from "../design/Confirmation";
import { projectName } from "../history/projectName";
import type { Process, ProcessTree } from "../protocol";
import { useService } from "../service/context";
import { Target } from "../text/Visible";
import { agentTitle } from "../wording/agents";
import { t } from "../wording/history";

const details = (target: string, why: string): JSX.Element => (
  <>
    <Target text={target} />
    <p class="muted">{why}</p>
  </>
);

export function Tree({
  tree,
  onPropose,
}: {
  tree: ProcessTree;
  onPropose(proposal: Proposal): void;
}): JSX.Element {
  const { call, runList } = useService();
  const run = [...(runList.value?.runs ?? []), ...(runList.value?.ended ?? [])].find(
    (each) => each.run === tree.run,
  );
  const ending = ({ pid, started_at, command }: Process): Proposal => ({
    title: t.maintenance.endTitle,
    verb: t.maintenance.end,
    details: details(`${pid}  ${command}`, t.maintenance.endWhy),
    work: () => call({ type: "end_process", pid, started_at }),
  });

  const stopping = ({ run, cwd }: ProcessTree): Proposal => ({
    title: t.maintenance.stopTitle,
    verb: t.bar.stop,
    details: details(cwd ?? run, t.maintenance.stopWhy),
    work: () => call({ type: "stop", run }),
  });

  return (
    <article class="tree card">
      <header class="flex-row">
        <h3 class="ellipsis">
          {run ? (
            <Link href={runAddress(run)}>
              {projectName(run.cwd)} <span class="muted">{run.title}</span>
            </Link>
          ) : (
            t.maintenance.oldRun(tree.run)
          )}
        </h3>
        <span class="memory aside">
          {t.common.bytes(tree.processes.reduce((sum, each) => sum + each.memory, 0))}
        </span>
        <span class="row-button">
          {tree.live && (
            <IconButton
              icon={Power}
              label={t.diagnostics.stop(projectName(tree.cwd))}
              onClick={() => onPropose(stopping(tree))}
            />
          )}
        </span>
      </header>
      <ul ref={arrowKeys} class="plain-list">
        {tree.processes.map((process) => (
          <li key={process.pid} class="flex-row" style={{ "--depth": process.depth }}>
            <span
              class={process.role === "tool" ? "name ellipsis mono" : "name ellipsis"}
              title={process.command}
            >
              {process.role === "tool"
                ? process.command.replace(/^\/\S*\//, "")
                : process.role === "cli"
                  ? agentTitle(run?.agent)
                  : t.maintenance.roles[process.role]}
            </span>
            {process.ports.map((port) => (
              <span key={port} class="tag">
                {t.diagnostics.port(port)}
              </span>
            ))}
            <span class="aside muted wide-only">{t.active.pid(process.pid)}</span>
            <span class="memory aside muted">{t.common.bytes(process.memory)}</span>
            <span class="row-button">
              {process.role === "tool" && (
                <IconButton
                  icon={X}
                  label={t.maintenance.endProcess(process.pid)}
                  onClick={() => onPropose(ending(process))}
                />
              )}
            </span>
          </li>
        ))}
      </ul>
    </article>
  );
}
