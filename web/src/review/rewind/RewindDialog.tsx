import "./rewind.css";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { decodeBase64 } from "../../browser/base64";
import { navigate } from "../../browser/routing";
import { Callout } from "../../design/Callout";
import { isRepeatedClick } from "../../design/clicks";
import { Dialog } from "../../design/Dialog";
import { Fold } from "../../design/Fold";
import { isDenial } from "../../items/Decided";
import { RefusalOrConsent } from "../../opening/RefusalOrConsent";
import { useOpener } from "../../opening/useOpener";
import type { Item, Prompt, Run } from "../../protocol";
import { can, nextDriver } from "../../service/capabilities";
import { useService } from "../../service/context";
import type { ThreadPages } from "../../service/ThreadPages";
import { useAction } from "../../service/useAction";
import { useLookup } from "../../service/useLookup";
import { Target } from "../../text/Visible";
import { t } from "../../wording/changes";
import { type Outcome, Restorable, RestoredDialog } from "./Restoring";

export interface Source {
  session: string | null;
  cwd: string | null;
  pages: ThreadPages;
  /** The live run. Without one there is nothing to rewind, and only a fork is offered. */
  run?: Run;
}

const WAYS = ["fork", "conversation", "files", "both"] as const;

export function RewindDialog({
  session,
  cwd,
  pages,
  run,
  prompt,
  onClose,
}: Source & { prompt: Prompt; onClose(): void }): JSX.Element {
  const { call, outboxOf, offerBack, runAddress } = useService();
  const words = t.rewind;
  const [way, setWay] = useState<(typeof WAYS)[number]>("fork");
  const [outcome, setOutcome] = useState<Outcome | undefined>(undefined);
  const [ticks, setTicks] = useState(new Map<string, boolean>());
  const [hasRestored, setRestored] = useState(false);
  const [opener, action] = [useOpener(), useAction()];
  const restores = way === "files" || way === "both";
  const preview = useLookup(
    run && restores ? { type: "preview_rewind", run: run.run, prompt: prompt.id } : undefined,
    [run?.state, action.failure],
  );
  const files = preview.current ? (preview.value?.files ?? []) : [];
  const keep = files.filter((file) => !(ticks.get(file) ?? !preview.value?.edited.includes(file)));
  const isBusy = run !== undefined && run.state !== "ready";
  const canRestore = preview.current && preview.value?.obstacle === null && !isBusy;
  const isReady = !restores || (canRestore && (files.length > keep.length || way === "both"));
  const thread = pages.thread.value;
  const denied = pages.decisions.value.filter(isDenial);
  const since = thread
    .slice(thread.findIndex(({ id }) => id === prompt.id))
    .filter(({ id }) => !denied.some(({ item }) => item === id));

  async function putBack({ run }: Run): Promise<void> {
    const outbox = outboxOf(run);
    outbox.addToDraft([prompt.text]);
    for (const index of prompt.images.keys()) {
      const image = await call({ type: "read_image", session: session ?? "", item: prompt.id, index });
      outbox.attachments.add([new File([decodeBase64(image.base64)], "", { type: image.media_type })]);
    }
  }

  async function restoreAndRewind({ run }: Run): Promise<void> {
    if (files.length > keep.length) {
      const done = await call({ type: "restore_files", run, prompt: prompt.id, files, keep });
      if (way === "files" || done.unrestored.length) return setOutcome({ ...done, files, keep });
      setRestored(true);
    }
    await rewind(run);
  }

  async function rewind(run: string, agreed?: string[]): Promise<void> {
    const next = await call({ type: "rewind", run, prompt: prompt.id, trust: agreed !== undefined, agreed });
    await offerBack(run, next);
    await putBack(next);
    navigate(runAddress(next), { replace: true });
  }

  function confirm(event: MouseEvent): void {
    if (isRepeatedClick(event) || action.busy) return;
    const fork = { folder: cwd ?? "", resume: session, fork: true, before: prompt.id };
    if (run && way !== "fork") action.attempt(() => restoreAndRewind(run), words.ways[way].verb);
    else opener.open({ ...fork, mode: run?.mode, driver: run && nextDriver(run) }, putBack);
  }

  if (run && outcome) return <RestoredDialog run={run} outcome={outcome} onClose={onClose} />;
  const busy = action.busy || opener.busy;
  const button = { label: words.ways[way].verb, busy, disabled: !isReady, onClick: confirm };
  return (
    <Dialog title={run ? words.title : words.forkTitle} confirm={button} onClose={onClose}>
      <blockquote class="quoted wrapped">{prompt.text}</blockquote>
      {run ? (
        <fieldset class="options ways stack" aria-label={words.how}>
          {WAYS.map((each) => (
            <label key={each}>
              <input type="radio" name="way" checked={each === way} onChange={() => setWay(each)} />
              <strong>{words.ways[each].name}</strong>
              <span class="muted">{words.ways[each].hint}</span>
            </label>
          ))}
        </fieldset>
      ) : (
        <p class="muted">{words.ways.fork.hint}</p>
      )}
      {restores && (
        <Restorable
          preview={preview}
          cwd={cwd}
          keep={keep}
          onTick={(file, isOn) => setTicks(new Map(ticks).set(file, isOn))}
        />
      )}
      {way !== "fork" && <Lasting since={since} />}
      {(way === "conversation" || way === "both") && <p class="muted">{words.restart}</p>}
      {way !== "fork" && isBusy && <Callout tone="warning">{restores ? words.busy : words.cutShort}</Callout>}
      {hasRestored && !action.busy && <Callout tone="warning">{words.filesOnly}</Callout>}
      {opener.obstacle}
      {run && (
        <RefusalOrConsent
          of={action}
          remembered={can(run, "own_trust")}
          onAgree={(agreed) => action.attempt(() => rewind(run.run, agreed), words.ways[way].verb)}
        />
      )}
    </Dialog>
  );
}

function Lasting({ since }: { since: Item[] }): JSX.Element {
  const commands = since
    .filter((item) => item.kind === "tool" && item.tool === "Bash")
    .map(({ text }) => text);
  return (
    <div>
      <p class="muted">{t.rewind.lasting}</p>
      {commands.length > 0 && (
        <Fold label={t.rewind.commands(commands.length)}>
          <Target text={commands.map((command) => `$ ${command}`).join("\n")} />
        </Fold>
      )}
    </div>
  );
}
