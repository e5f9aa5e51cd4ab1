import type { JSX } from "preact";
import { hasTouchKeyboard } from "../browser/viewport";
import { Composer } from "../composer/Composer";
import { Queue } from "../composer/Queue";
import { Refusal } from "../design/Callout";
import { useFocusHeir } from "../design/focus";
import type { Queued } from "../protocol";
import { Requests } from "../requests/Requests";
import { can, nextDriver } from "../service/capabilities";
import { useRun } from "../service/context";
import type { LiveState } from "../service/RunFeed";
import type { Action } from "../service/useAction";
import type { Following } from "../thread/useFollowing";
import { Alerts } from "./Alerts";
import { DemoScenes } from "./DemoScenes";
import { EndingCard } from "./EndingCard";
import { storedSession } from "./storedSession";

/** A message that starts at once is drawn where it will be, and does not flash through the queue. */
export function startingPrompt({ queue, turn, run }: LiveState): Queued | undefined {
  const first = queue.value[0];
  return first?.sending && !turn.value && !run.value.ending ? first : undefined;
}

/** The area under the thread: all that waits for the person, and the message box. */
export function Dock({ following, barAction }: { following: Following; barAction: Action }): JSX.Element {
  const { state, pages, outbox } = useRun();
  const [run, requests] = [state.run.value, state.requests.value];

  useFocusHeir(".dock", (fromCard) => {
    // The box is not focused if it holds a draft, which a repeated Enter would send.
    const { draft, images } = outbox;
    const isSafe = !draft.peek() && images.peek().length === 0 && !hasTouchKeyboard();
    const box = isSafe ? ".composer textarea" : ".composer";
    return [...(fromCard ? [".request"] : []), box, ".ending"];
  });

  function send(text: string, images: Blob[] = []): void {
    const { cwd, session } = state.run.peek();
    const terminal = !can(run, "prompt_ids");
    outbox.send(text, images, { cwd, session, terminal, after: pages.thread.peek().at(-1)?.id });
    following.atEnd.value ||= !following.switchedOff.value;
  }

  return (
    <div class="dock column">
      <div class="pending">
        <Refusal of={barAction} />
        <Alerts run={run} alert={state.alert.value} />
        {run.ending ? (
          <EndingCard
            ending={run.ending}
            session={storedSession(run)}
            cwd={run.cwd}
            manner={{
              mode: run.mode,
              driver: nextDriver(run),
              ...(!run.session && { fork: Boolean(run.forked_from), before: run.forked_before }),
            }}
            queue={state.queue.value}
            outbox={outbox}
          />
        ) : (
          <>
            {run.state === "ready" && <DemoScenes onPlay={send} />}
            <Requests run={run.run} requests={requests} />
            <Waiting />
          </>
        )}
      </div>
      {!run.ending && <Composer onSend={send} />}
    </div>
  );
}

function Waiting(): JSX.Element {
  const { state } = useRun();
  return <Queue queue={state.queue.value.slice(startingPrompt(state) ? 1 : 0)} />;
}
