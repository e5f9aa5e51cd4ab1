/** A run whose machine is out of reach. It loads on demand, from the hub. */

import "./out-of-reach.css";
import { ArrowUp, RotateCw, ServerOff, Settings } from "lucide-preact";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { placeAddress } from "../browser/routing";
import { hasTouchKeyboard } from "../browser/viewport";
import { GrowingBox } from "../composer/GrowingBox";
import { Undelivered } from "../composer/Undelivered";
import { Button, ButtonLink, InlineButton } from "../design/buttons";
import { Callout, Refusal } from "../design/Callout";
import { Placeholder } from "../design/Placeholder";
import { RunSummary } from "../design/RunSummary";
import { reachOf } from "../design/reach";
import { sentenceOf } from "../design/sentenceOf";
import { type HeldMessage, PROMPT_CHARS, type Run } from "../protocol";
import { can } from "../service/capabilities";
import { useHub, useService } from "../service/context";
import { Failure } from "../service/Failure";
import type { Outbox } from "../service/Outbox";
import { takesMessages } from "../service/standing";
import { useAction } from "../service/useAction";
import { shortTitle } from "../wording/agents";
import { t } from "../wording/outOfReach";

/** Says since when and why, and what becomes of what the person sends meanwhile. */
export function ReachStrip(): JSX.Element {
  const [hub, name, action] = [useHub(), useService().machine ?? "", useAction()];
  const machine = hub.machineNamed(name);
  const { problem, state } = machine ?? {};
  const why = state === "unreachable" && problem && sentenceOf(problem);
  // A try that fails changes the machine's problem, which the strip already tells.
  const reconnect = (): unknown => action.attempt(() => hub.call({ type: "reconnect_machine", name }));
  return (
    <section class="reach" aria-label={t.remote.outOfReach}>
      <ServerOff />
      <div role="status">
        <h2>
          {machine ? t.reach.about(name, reachOf(machine) ?? t.remote.connecting) : t.reach.removed(name)}
        </h2>
        <p>{machine ? t.reach.meanwhile : t.reach.addAgain}</p>
        {why && <p class="wrapped wide-only">{why}</p>}
      </div>
      <div class="actions">
        {state === "unreachable" && (
          <Button icon={RotateCw} label={t.reach.tryNow} shrinks busy={action.busy} onClick={reconnect} />
        )}
        <ButtonLink icon={Settings} shrinks label={t.reach.machines} href={placeAddress("machines")} />
      </div>
    </section>
  );
}

/** Stands for a conversation that this tab never got. A message can still be left for it. */
export function Unseen({ id }: { id: string }): JSX.Element {
  const { held, listing, outboxOf } = useService();
  const [run, outbox] = [listing.runs.value?.find((row) => row.run === id), outboxOf(id)];
  return (
    <>
      <ReachStrip />
      <div class="thread-frame unseen">
        <Placeholder icon={ServerOff} title={t.reach.unseen}>
          {run && (
            <div class="card">
              <RunSummary run={run} />
            </div>
          )}
        </Placeholder>
      </div>
      <div class="dock column">
        <div class="pending">
          {held.answersFor(id).map((answer) => (
            <HeldAnswer key={answer.id} answer={answer} />
          ))}
          <ol class="queue plain-list" aria-label={t.queue.label}>
            <Undelivered outbox={outbox} unsent={outbox.unsent.value} />
          </ol>
        </div>
        {run && takesMessages(run) && <PlainComposer run={run} outbox={outbox} />}
      </div>
    </>
  );
}

/** An answer that the hub holds. Its request cannot be fetched, so it has no card, but it can be taken back. */
function HeldAnswer({ answer: { id, machine, decision } }: { answer: HeldMessage }): JSX.Element {
  const [{ answers, held }, action] = [useService(), useAction()];
  const ours = answers.unsent.value.find((each) => each.held === id);
  const takeBack = (): Promise<void> => (ours ? answers.takeBack(ours) : held.dismiss(id));
  return (
    <>
      <Callout tone="warning" urgent={false}>
        {t.remote.answerWaits(ours?.label ?? t.requests[decision ?? "allow"], machine)}{" "}
        {ours?.hasLeft && `${t.remote.mayHaveLeft} `}
        <InlineButton label={t.requests.takeBack} onClick={() => action.attempt(takeBack)} />
      </Callout>
      <Refusal of={action} />
    </>
  );
}

/** For text alone: menus, shell commands and uploads all need the machine. */
function PlainComposer({ run, outbox }: { run: Run; outbox: Outbox }): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  const text = outbox.draft.value;

  function send(event: Event): void {
    event.preventDefault();
    if (text.length > PROMPT_CHARS)
      outbox.failure.value = new Failure("limit", t.composer.tooLong(PROMPT_CHARS));
    else if (text.startsWith("!")) outbox.failure.value = new Failure("offline", run.machine ?? "");
    else if (text.trim()) {
      outbox.setDraft("");
      outbox.send(text, [], { cwd: run.cwd, session: run.session, terminal: !can(run, "prompt_ids") });
    }
  }

  const dismiss = (): void => {
    outbox.failure.value = undefined;
  };
  return (
    <>
      <Refusal of={{ failure: outbox.failure.value, subject: t.composer.yourMessage, dismiss }} />
      <form class="composer card writing" onSubmit={send}>
        <GrowingBox
          box={box}
          takesFocus={!hasTouchKeyboard()}
          aria-label={t.composer.message}
          placeholder={t.composer.shortHint(shortTitle(run.agent))}
          value={text}
          onInput={(event) => outbox.setDraft(event.currentTarget.value)}
          onSend={send}
        />
        <div class="composer-tools">
          <span class="gap" />
          <button
            type="submit"
            class="button primary icon"
            aria-label={t.composer.send}
            disabled={!text.trim()}
          >
            <ArrowUp />
          </button>
        </div>
      </form>
    </>
  );
}
