import {
  Archive,
  ArrowDownToLine,
  Bot,
  Box,
  CircleQuestionMark,
  Columns3,
  GitBranch,
  History,
  Power,
  ShieldCheck,
  SlidersHorizontal,
  TriangleAlert,
  UnfoldVertical,
  X,
} from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { Bar } from "../bar/Bar";
import { Link } from "../browser/routing";
import { hasRoomForColumn, hasRoomForSidebar } from "../browser/viewport";
import { Picker } from "../composer/Picker";
import { Button, ButtonLink, IconButton, IconLink } from "../design/buttons";
import { inWords, mayNotAsk } from "../design/Caveats";
import { useFocusHeir } from "../design/focus";
import { ModePicker, modesFor } from "../design/ModePicker";
import { MoreMenu } from "../design/MoreMenu";
import { useParting } from "../design/Parting";
import { StatusBadge } from "../design/StatusBadge";
import { showManual } from "../manual/Help";
import type { Run } from "../protocol";
import { useService } from "../service/context";
import { rivalsIn } from "../service/groups";
import { isStopped, takesMessages } from "../service/standing";
import type { Action } from "../service/useAction";
import type { Following } from "../thread/useFollowing";
import { t } from "../wording";
import { isDefaultAgent } from "../wording/agents";
import { useRunLimits } from "./useRunLimits";

interface Props {
  run: Run;
  following: Following;
  action: Action;
  /** With little room, the mode is under the message box, and what is seldom used is in a menu. */
  isCompact: boolean;
  /** Only for one of two runs side by side. */
  onClose?(): void;
  children: ComponentChildren;
}

/** A rewind is a fork that takes the place of the run that it came from. */
function originOf({ forked_from, work, run }: Run): string {
  if (!forked_from) return t.bar.resumed;
  return work && work !== run ? t.bar.rewound : t.bar.forked;
}

export function RunBar({ run, following, action, isCompact, onClose, children }: Props): JSX.Element {
  const { call, replayAddress, machine, status } = useService();
  const part = useParting(action);
  const [limits, showLimits] = useRunLimits(run);
  useFocusHeir(".bar .stop", () => [".ending .actions .button"]);
  const life = run.archived
    ? t.life.archivedTag
    : run.asleep
      ? t.runs.asleep
      : isStopped(run) && t.states.ended;
  const badges = (
    <>
      {machine && status.value === "offline" ? (
        <span class="status">{t.remote.outOfReach}</span>
      ) : (
        <StatusBadge run={run} />
      )}
      {!isDefaultAgent(run.agent) && (
        <span class="tag agent ellipsis" title={t.bar.agent}>
          <Bot /> {run.agent_title}
        </span>
      )}
      {mayNotAsk(run.caveats) && (
        <span
          class="tag caveat ellipsis"
          title={run.caveats.map((each) => inWords(run.agent, each)).join("\n")}
        >
          <TriangleAlert /> {t.bar.mayNotAsk}
        </span>
      )}
      {life && <span class="tag">{life}</span>}
      {run.group && <GroupLink group={run.group} />}
      {run.budget && (
        <span class="tag wide-only" title={t.states.over_budget}>
          {t.limits.share(run.spent, run.budget)}
        </span>
      )}
      {run.sandbox && (
        <span class="tag" title={t.sandbox.on.hint}>
          <Box /> {t.sandbox.on.name}
        </span>
      )}
      {run.resumed && <span class="tag wide-only">{originOf(run)}</span>}
      {run.worktree && (
        <span class="tag branch ellipsis wide-only">
          <GitBranch /> {run.worktree}
        </span>
      )}
    </>
  );

  // In a narrow window, a row of icons would leave the title and the branch only a few letters.
  const hasMenu = isCompact || !hasRoomForColumn.value;
  const Tool = hasMenu ? Button : IconButton;
  const ToolLink = hasMenu ? ButtonLink : IconLink;
  const explained = (hint: string) => (hasMenu ? { title: hint, tone: "quiet" } : { hint });
  const tools = (
    <>
      <Tool
        icon={ArrowDownToLine}
        label={t.bar.autoScroll}
        {...explained(t.bar.autoScrollHint)}
        aria-pressed={following.atEnd.value}
        onClick={following.toggleAtEnd}
      />
      <Tool
        icon={UnfoldVertical}
        label={t.bar.followLive}
        {...explained(t.bar.followLiveHint)}
        aria-pressed={following.unfoldLive.value}
        onClick={following.toggleUnfoldLive}
      />
      {!run.archived && !run.successor && (
        <Tool
          icon={SlidersHorizontal}
          label={t.limits.title}
          {...explained(t.limits.hint)}
          onClick={showLimits}
        />
      )}
      {run.session && (
        <ToolLink
          icon={History}
          href={replayAddress(run.session)}
          label={t.bar.replay}
          {...explained(t.bar.replayHint)}
        />
      )}
      {!hasRoomForSidebar.value && (
        <Button tone="quiet" icon={CircleQuestionMark} label={t.manual.title} onClick={showManual} />
      )}
      {!run.archived && (
        <Tool
          icon={Archive}
          label={t.parting.archive.verb}
          {...explained(t.parting.archive.hint)}
          onClick={() => part("archive", run)}
        />
      )}
    </>
  );

  const rename = (title: string): Promise<boolean> =>
    action.attempt(() => call({ type: "set_title", run: run.run, title }), t.runs.rename);
  return (
    <Bar
      cwd={run.cwd}
      repository={run.repository}
      title={run.cwd ? run.title : t.runs.nameless}
      badges={badges}
      onRename={rename}
      leadsBack={false}
    >
      {!isCompact && <RunMode run={run} action={action} />}
      {children}
      {hasMenu ? <MoreMenu>{tools}</MoreMenu> : tools}
      {(!run.ending || run.waits_since) && (
        <Button
          tone="stop"
          icon={Power}
          label={t.bar.stop}
          shrinks
          title={t.bar.stopHint}
          disabled={run.stopping}
          onClick={() => part("stop", run)}
        />
      )}
      {onClose && <IconButton icon={X} label={t.runs.closeHalf} onClick={onClose} />}
      {limits}
    </Bar>
  );
}

function GroupLink({ group }: { group: string }): JSX.Element | null {
  const { listing, placeAddress } = useService();
  const { length } = rivalsIn(listing.runs.value ?? [], group);
  if (length < 2) return null;
  return (
    <Link class="tag group ellipsis" href={placeAddress("compare", { group })}>
      <Columns3 /> {t.runs.compare(length)}
    </Link>
  );
}

export function RunMode({ run, action }: { run: Run; action: Action }): JSX.Element | null {
  const { call } = useService();
  if (!takesMessages(run) || modesFor(run).length < 2) return null;
  const pick = (mode: Run["mode"]): unknown =>
    action.attempt(() => call({ type: "set_mode", run: run.run, mode }), t.bar.switchTo(t.modes[mode].name));
  if (hasRoomForSidebar.value)
    return (
      <ModePicker
        label={t.bar.mode}
        mode={run.mode}
        modes={modesFor(run)}
        disabled={run.stopping}
        onPick={pick}
      />
    );
  // A list takes two taps, so that a slip of the thumb cannot widen what the agent may do.
  return (
    <Picker
      label={t.bar.mode}
      hint={t.modes[run.mode].hint}
      icon={<ShieldCheck />}
      face={t.modes[run.mode].name}
      value={run.mode}
      disabled={run.stopping}
      onPick={(mode) => pick(mode as Run["mode"])}
    >
      {modesFor(run).map((mode) => (
        <option key={mode} value={mode}>
          {t.modes[mode].name}
        </option>
      ))}
    </Picker>
  );
}
