import type { JSX } from "preact";
import { hasTouchKeyboard } from "../browser/viewport";
import { Composer } from "../composer/Composer";
import { Queue } from "../composer/Queue";
import { Refusal } from "../design/Callout";
import { firstOf, useFocusHeir } from "../design/focus";
import type { Queued } from "../protocol";
import { Requests } from "../requests/Requests";
import type { Outbox } from "../service/Outbox";
import type { LiveState } from "../service/RunFeed";
import type { ThreadPages } from "../service/ThreadPages";
import type { Action } from "../service/useAction";
import type { Following } from "../thread/useFollowing";
import { Alerts } from "./Alerts";
import { DemoScenes } from "./DemoScenes";
import { EndingCard } from "./EndingCard";
import { storedSession } from "./storedSession";

interface Props {
  state: LiveState;
  pages: ThreadPages;
  outbox: Outbox;
  following: Following;
  barAction: Action;
}

/** A message that starts at once is drawn where it will be, and does not flash through the queue. */
export function startingPrompt({ queue, turn, run }: LiveState): Queued | undefined {
  const first = queue.value[0];
  return first?.sending && !turn.value && !run.value.ending ? first : undefined;
}

/** With no turn, it is the message that is about to start. Undefined if only subagents work. */
function presentTurn({ turn, queue }: LiveState): string | undefined {
  const [present, next] = [turn.peek(), queue.peek()[0]];
  if (present) return present.id || undefined;
  return next?.held_until ? undefined : next?.id;
}

/** Under the thread: all that waits for the person, and the message box. */
export function Dock({ state, pages, outbox, following, barAction }: Props): JSX.Element {
  const [run, requests] = [state.run.value, state.requests.value];

  useFocusHeir(".dock", (fromCard) => {
    // Not into a draft, which a repeated Enter would send.
    const { draft, images } = outbox;
    const isSafe = !draft.peek() && images.peek().length === 0 && !hasTouchKeyboard();
    const box = isSafe ? ".composer textarea" : ".composer";
    return firstOf(...(fromCard ? [".request"] : []), box, ".ending");
  });

  function send(text: string, images: Blob[] = []): void {
    const { cwd, session, terminal } = state.run.peek();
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
              terminal: run.terminal !== (run.ending.reason === "moved"),
              ...(!run.session && { fork: Boolean(run.forked_from), before: run.forked_before }),
            }}
            queue={state.queue.value}
            outbox={outbox}
          />
        ) : (
          <>
            {run.state === "ready" && <DemoScenes cwd={run.cwd} pages={pages} onPlay={send} />}
            <Requests run={run.run} requests={requests} />
            <Waiting state={state} pages={pages} outbox={outbox} />
          </>
        )}
      </div>
      {!run.ending && (
        <Composer
          run={run.run}
          outbox={outbox}
          working={run.state === "working" || run.state === "waiting"}
          asking={requests.length > 0}
          commandsVersion={run.terminal ? undefined : state.commands_seq.value}
          presentTurn={() => presentTurn(state)}
          onSend={send}
        />
      )}
    </div>
  );
}

function Waiting({ state, pages, outbox }: Pick<Props, "state" | "pages" | "outbox">): JSX.Element {
  return (
    <Queue pages={pages} queue={state.queue.value.slice(startingPrompt(state) ? 1 : 0)} outbox={outbox} />
  );
}
