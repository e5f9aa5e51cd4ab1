import { MessageSquareText } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { hasRoomForSidebar } from "../browser/viewport";
import { Caveats } from "../design/Caveats";
import { lazy } from "../design/onDemand";
import { Placeholder } from "../design/Placeholder";
import { InboxLink } from "../inbox/InboxLink";
import { type Setting, ThreadSetting } from "../items/setting";
import { PromptWords } from "../output/PromptWords";
import { BackToThread } from "../panes/BackToThread";
import { LinksPaths } from "../paths/PathLink";
import type { Run } from "../protocol";
import { useRewind } from "../review/rewind/useRewind";
import { splitAttached } from "../service/attachedFiles";
import { can } from "../service/capabilities";
import { useIsOutOfReach, useRun, useService } from "../service/context";
import { holdingSetup, isInTurn, takesMessages } from "../service/standing";
import { useAction } from "../service/useAction";
import { warmUpLexer } from "../text/blocks";
import { Thread } from "../thread/Thread";
import { useFollowing } from "../thread/useFollowing";
import { t } from "../wording";
import { agentTitle } from "../wording/agents";
import { Activity } from "./Activity";
import { Dock, startingPrompt } from "./Dock";
import { RunBar, RunMode } from "./RunBar";
import { storedSession } from "./storedSession";
import { useSeen } from "./useSeen";
import { Workspace } from "./Workspace";

const ReachStrip = lazy(async () => (await import("./OutOfReach")).ReachStrip);
const PastSetup = lazy(async () => (await import("../setup/PastSetup")).PastSetup);

/** The turn and the queue change several times before a first token, so only the parts that show them read them. */
export function LiveSession({ onClose }: { onClose?(): void }): JSX.Element {
  const { state, pages, pane } = useRun();
  const [run, requests, agents] = [state.run.value, state.requests.value, state.agents.value];
  const following = useFollowing();
  const newAfter = useSeen(following);
  const isCompact = Boolean(onClose) || !hasRoomForSidebar.value;
  const barAction = useAction(run.ending ? "ended" : run.mode);
  const session = storedSession(run);
  const working = isInTurn(run);
  useEffect(warmUpLexer, []);
  const [onRewind, rewindDialog] = useRewind({
    session,
    cwd: run.cwd,
    pages,
    run: takesMessages(run) ? run : undefined,
  });

  const rewinds = can(run, "rewind");
  const unfoldLive = following.unfoldLive.value;
  const setting = useMemo<Setting>(
    () => ({
      session,
      cwd: run.cwd,
      agent: run.agent,
      asking: requests.flatMap((each) => each.call ?? []),
      delegating: agents.flatMap((each) => each.call ?? []),
      unfoldLive,
      onRewind: rewinds ? onRewind : undefined,
    }),
    [session, run.cwd, requests, agents, unfoldLive, rewinds, onRewind],
  );

  return (
    <ThreadSetting.Provider value={setting}>
      <Workspace
        isHalf={Boolean(onClose)}
        bar={(drawerButton) => (
          <>
            <RunBar
              run={run}
              following={following}
              action={barAction}
              isCompact={isCompact}
              onClose={onClose}
            >
              {!isCompact && drawerButton}
            </RunBar>
            <Reach />
          </>
        )}
        foot={(drawerButton) =>
          isCompact && (
            <div class="run-foot">
              {pane.name.value ? (
                <BackToThread />
              ) : hasRoomForSidebar.value ? (
                <span />
              ) : (
                <InboxLink caption={t.bar.home} />
              )}
              <RunMode run={run} action={barAction} />
              {drawerButton}
            </div>
          )
        }
      >
        <LinksPaths value={true}>
          <Thread
            pages={pages}
            following={following}
            working={working}
            newAfter={newAfter}
            before={
              <>
                <Caveats agent={run.agent} caveats={run.caveats} />
                {run.setup && !holdingSetup(run) && <PastSetup run={run} setup={run.setup} />}
              </>
            }
            empty={
              takesMessages(run) &&
              !working &&
              !holdingSetup(run) &&
              run.queued === 0 && <Beginning run={run} />
            }
          >
            <Present />
          </Thread>
        </LinksPaths>
        <Dock following={following} barAction={barAction} isOverFoot={isCompact} />
      </Workspace>
      {rewindDialog}
    </ThreadSetting.Provider>
  );
}

/**
 * The notice of a machine out of reach. It is under the bar: in the dock, it would move a card's buttons as it
 * appeared.
 */
function Reach(): JSX.Element | false {
  return useIsOutOfReach() && <ReachStrip />;
}

function Beginning({ run }: { run: Run }): JSX.Element {
  const { withTilde } = useService();
  return (
    <Placeholder icon={MessageSquareText} title={t.beginning.title}>
      <p>
        {(run.cli_pid ? t.beginning.running : t.beginning.where)(agentTitle(run.agent))}{" "}
        <span class="mono">{withTilde(run.cwd)}</span>
      </p>
    </Placeholder>
  );
}

function Present(): JSX.Element {
  const { state } = useRun();
  const [run, starting] = [state.run.value, startingPrompt(state)];
  const isAway = useIsOutOfReach();
  return (
    <>
      {starting && (
        <div class="prompt wrapped">
          <PromptWords text={splitAttached(starting.text).words} />
        </div>
      )}
      {run.state === "working" && !run.trouble && !isAway && (!holdingSetup(run) || state.turn.value) && (
        <Activity turn={state.turn.value} agents={state.agents.value} />
      )}
    </>
  );
}
