import { ArrowDownToLine, GitBranch, History, Power, UnfoldVertical } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { Bar } from "../bar/Bar";
import { replayAddress } from "../browser/routing";
import { Button, IconButton, IconLink } from "../design/buttons";
import { useFocusHeir } from "../design/focus";
import { ModePicker } from "../design/ModePicker";
import { StatusBadge } from "../design/StatusBadge";
import type { Run } from "../protocol";
import { useService } from "../service/context";
import type { Action } from "../service/useAction";
import type { Following } from "../thread/useFollowing";
import { t } from "../wording";
import { modelName } from "../wording/format";

interface Props {
  run: Run;
  following: Following;
  action: Action;
  children: ComponentChildren;
}

export function RunBar({ run, following, action, children }: Props): JSX.Element {
  const { call } = useService();
  useFocusHeir(".bar .stop", () => [".ending .actions .button"]);
  const badges = (
    <>
      <StatusBadge run={run} />
      {run.worktree && (
        <span class="tag wide-only">
          <GitBranch /> {run.worktree}
        </span>
      )}
      {run.resumed && <span class="tag">{run.forked_from ? t.bar.forked : t.bar.resumed}</span>}
    </>
  );
  if (run.ending)
    return (
      <Bar cwd={run.cwd} badges={badges}>
        {children}
      </Bar>
    );
  return (
    <Bar cwd={run.cwd} badges={badges}>
      <div class="settings flex-row">
        <span
          class={`model ellipsis ${run.confirmed ? "" : "unconfirmed"}`}
          title={run.confirmed ? t.bar.model : t.bar.modelUnconfirmed}
        >
          {run.model ? modelName(run.model) : t.bar.settingsModel}
        </span>
        <ModePicker
          label={t.bar.mode}
          mode={run.mode}
          disabled={run.stopping}
          onPick={(mode) =>
            action.attempt(
              () => call({ type: "set_mode", run: run.run, mode }),
              t.bar.switchTo(t.modes[mode].name),
            )
          }
        />
        <div class="view">
          <IconButton
            icon={ArrowDownToLine}
            label={t.bar.autoScroll}
            hint={t.bar.autoScrollHint}
            aria-pressed={following.atEnd.value}
            onClick={following.toggleAtEnd}
          />
          <IconButton
            icon={UnfoldVertical}
            label={t.bar.followLive}
            hint={t.bar.followLiveHint}
            aria-pressed={following.unfoldLive.value}
            onClick={following.toggleUnfoldLive}
          />
        </div>
      </div>
      {run.session && (
        <IconLink
          icon={History}
          href={replayAddress(run.session)}
          label={t.bar.replay}
          hint={t.bar.replayHint}
        />
      )}
      {children}
      <Button
        tone="stop"
        icon={Power}
        label={t.bar.stop}
        shrinks
        title={t.bar.stopHint}
        disabled={run.stopping}
        onClick={() => action.attempt(() => call({ type: "stop", run: run.run }), t.bar.stop)}
      />
    </Bar>
  );
}
