import type { JSX } from "preact";
import { hasTouchKeyboard } from "../browser/viewport";
import { Composer } from "../composer/Composer";
import { Queue } from "../composer/Queue";
import { RunningCommands } from "../composer/RunningCommands";
import { Refusal } from "../design/Callout";
import { useFocusHeir } from "../design/focus";
import { lazy } from "../design/onDemand";
import type { Queued, Run } from "../protocol";
import { Requests } from "../requests/Requests";
import { Scheduled, useSendLater } from "../schedules/InRun";
import { useRun } from "../service/context";
import type { LiveState } from "../service/RunFeed";
import { holdingSetup, takesMessages } from "../service/standing";
import type { Action } from "../service/useAction";
import { useSend } from "../service/useSend";
import type { Following } from "../thread/useFollowing";
import { Alerts } from "./Alerts";
import { DemoScenes } from "./DemoScenes";
import { EndingCard } from "./EndingCard";
import { Pause } from "./Pause";

const ReviewOf = lazy(async () => (await import("../review/reviewer/Findings")).ReviewOf);
const SetupCard = lazy(async () => (await import("../setup/SetupCard")).SetupCard);

/** A message that starts at once is drawn where it will be, and does not flash through the queue. */
export function startingPrompt({ queue, turn, run }: LiveState): Queued | undefined {
  const first = queue.value[0];
  return first?.sending && !turn.value && !run.value.ending ? first : undefined;
}

interface Props {
  following: Following;
  barAction: Action;
  /** Whether a row of buttons lies under it. */
  isOverFoot: boolean;
}

/** The area under the thread: all that waits for the person, and the message box. */
export function Dock({ following, barAction, isOverFoot }: Props): JSX.Element {
  const { state, outbox } = useRun();
  const deliver = useSend();
  const later = useSendLater();
  const [run, requests] = [state.run.value, state.requests.value];

  useFocusHeir(".dock", (fromCard) => {
    // The box is not focused if it holds a draft, which a repeated Enter would send.
    const isSafe = !outbox.hasDraft && !hasTouchKeyboard();
    const box = isSafe ? ".composer textarea" : ".composer";
    return [...(fromCard ? [".request"] : []), box, ".ending"];
  });

  function send(text: string, images: Blob[] = [], steer = false): void {
    deliver(text, images, steer);
    following.atEnd.value ||= !following.switchedOff.value;
  }

  return (
    <div class={`dock column ${isOverFoot ? "over-foot" : ""}`}>
      <div class="pending">
        <Refusal of={barAction} />
        <Alerts run={run} alert={state.alert.value} />
        {!takesMessages(run) || run.obstacle ? <EndingCard run={run} /> : <Holdup run={run} />}
        {takesMessages(run) && (
          <>
            {(run.state === "ready" || run.asleep) && <DemoScenes onPlay={send} />}
            <Requests run={run.run} requests={requests} />
            <Waiting />
          </>
        )}
        {run.reviews && <ReviewOf run={run} />}
        <Scheduled />
        <RunningCommands />
      </div>
      {takesMessages(run) && <Composer onSend={send} onLater={later.open} />}
      {later.dialog}
    </div>
  );
}

function Holdup({ run }: { run: Run }): JSX.Element {
  const setup = run.waits_since ? undefined : holdingSetup(run);
  // A sleeping run's setup starts only when the run wakes, so there is no progress to show yet.
  const isShown = setup && !(run.asleep && setup.status === "due");
  return isShown ? <SetupCard run={run} setup={setup} /> : <Pause run={run} />;
}

function Waiting(): JSX.Element {
  const { state } = useRun();
  return <Queue queue={state.queue.value.slice(startingPrompt(state) ? 1 : 0)} />;
}
