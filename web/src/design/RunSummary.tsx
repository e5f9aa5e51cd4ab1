import { Moon, PencilLine, Power } from "lucide-preact";
import type { JSX } from "preact";
import type { Run } from "../protocol";
import { useHub } from "../service/context";
import { isStopped, rankOf, standingOf } from "../service/standing";
import { t } from "../wording";
import { agentTitle, isDefaultAgent } from "../wording/agents";
import { placeOf, titleOf } from "../wording/format";
import { Age } from "./Age";
import { reachOf } from "./reach";
import { StandingIcon, toneOf } from "./standings";

function detailOf(run: Run): string {
  const standing = standingOf(run);
  if (standing === "over_budget") return t.limits.share(run.spent, run.budget ?? 0);
  if (standing === "limited" && run.continues_at) return t.limits.goesOn(run.continues_at);
  if (standing === "limited" && run.resets_at) return t.runs.until(run.resets_at);
  if (standing === "paused") return t.runs.messages(run.queued);
  if (standing === "placeless") return "";
  if (standing === "interrupted") return run.was_asking[0] ?? "";
  if (run.state === "ready" && run.commands) return t.runs.commands(run.commands);
  if (run.state === "ready" && run.timers) return t.runs.timers(run.timers);
  return run.ending ? "" : run.activity;
}

/**
 * A component of its own, so that only the rows of runs that wait for a place are redrawn at each change of the list.
 */
function Rank({ run }: { run: Run }): JSX.Element {
  const rivals = useHub().everywhere.runs.value?.filter(({ machine }) => machine === run.machine);
  return <> · {t.runs.rank(rankOf(run, rivals ?? []))}</>;
}

/** Two lines on a run, for the link that leads to it. `placed` adds its repository and machine.
 * A `name` stands for its title and its agent. */
export function RunSummary({
  run,
  name,
  placed = false,
}: {
  run: Run;
  name?: string;
  placed?: boolean;
}): JSX.Element {
  const standing = standingOf(run);
  // The run's folder is cut from paths, or it would fill the line and hide the file's name.
  const detail = detailOf(run)
    .replace(`: ${run.cwd}/`, ": ")
    .replaceAll(`, ${run.cwd}/`, ", ")
    .replace(/: ?$/, "");
  // The spinner already says "Working", so that word is hidden to leave room for the detail.
  const isPlain = standing === "working" && detail;
  const reach = reachOf(useHub().machineNamed(run.machine));
  return (
    <span class={`run-summary ${run.unread ? "unread" : ""} ${reach ? "last-known" : toneOf(standing)}`}>
      <StandingIcon standing={standing} />
      <span class="title ellipsis">{name ?? titleOf(run)}</span>{" "}
      <span class="when">
        {run.unread && <span class="unread-mark" role="img" aria-label={t.runs.unread} />}
        <Age since={run.active_at} isShort />
      </span>{" "}
      <span class="detail">
        <span class="ellipsis">
          {placed && `${placeOf(run)} · `}
          {!name && !isDefaultAgent(run.agent) && `${agentTitle(run.agent)} · `}
          {reach && `${reach} · `}
          <span class={isPlain ? "for-screen-readers" : "word"}>{t.states[standing]}</span>
          {detail && (isPlain ? ` ${detail}` : ` · ${detail}`)}
          {standing === "placeless" && <Rank run={run} />}
        </span>{" "}
        {run.has_draft && <PencilLine role="img" aria-hidden={false} aria-label={t.runs.draft} />}
        {run.asleep && <Moon role="img" aria-hidden={false} aria-label={t.runs.asleep} />}
        {isStopped(run) && <Power role="img" aria-hidden={false} aria-label={t.states.ended} />}
        {run.added + run.removed > 0 && (
          <span class="lines">
            <span class="plus">+{t.common.compact(run.added)}</span>{" "}
            <span class="minus">−{t.common.compact(run.removed)}</span>
          </span>
        )}
      </span>
    </span>
  );
}
