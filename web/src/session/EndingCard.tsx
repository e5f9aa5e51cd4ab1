import { History, Play } from "lucide-preact";
import type { JSX } from "preact";
import { ROOT } from "../browser/root";
import { replayAddress } from "../browser/routing";
import { Button, ButtonLink } from "../design/buttons";
import { CopyButton } from "../design/CopyButton";
import { useOpener } from "../opening/useOpener";
import { Output } from "../output/Output";
import type { Ending, Open, Queued } from "../protocol";
import type { Outbox } from "../service/Outbox";
import { t } from "../wording";

interface Props {
  /** Null for a run that the service no longer knows. */
  ending: Ending | null;
  session: string | null;
  cwd: string | null;
  /** How it ran, for its resume to be the same. */
  manner?: Pick<Open, "mode" | "driver" | "fork" | "before">;
  queue: Queued[];
  outbox: Outbox;
}

/** Takes the place of the message box once a run is over. */
export function EndingCard({ ending, session, cwd, manner, queue, outbox }: Props): JSX.Element {
  const unsent = [...outbox.editor.textsOf(queue), outbox.draft.value].filter(Boolean);
  const opener = useOpener(outbox.run);
  const lostImages = queue.reduce((sum, prompt) => sum + prompt.images, 0);
  const failed = Boolean(ending?.cause);
  return (
    <section class={`ending card stack ${failed ? "failed" : ""}`} aria-label={t.ending.label}>
      <div role="status">
        <h2>{ending ? t.ending.reasons[ending.reason] : t.ending.gone}</h2>
        <p class="muted wrapped">
          {ending?.reason.startsWith("cli_") && `${t.told(ending.cause.replace(/\.$/, ""))}. `}
          {ending?.step === "kill" && `${t.ending.killed} `}
          {session ? t.ending.kept : t.ending.nothingKept}
        </p>
      </div>
      {ending?.output && <Output text={ending.output} />}
      {unsent.length > 0 && (
        <div class="never-sent">
          <p class="muted">{t.ending.unsent}</p>
          {unsent.map((text, index) => (
            <div key={index}>
              <span class="wrapped">{text}</span>
              <CopyButton text={text} />
            </div>
          ))}
        </div>
      )}
      {lostImages > 0 && <p class="muted">{t.ending.lostImages(lostImages)}</p>}
      <div class="actions">
        {cwd ? (
          <Button
            tone="primary"
            icon={Play}
            label={t.ending.resume}
            busy={opener.busy}
            onClick={() => opener.open({ folder: cwd, resume: session, ...manner })}
          />
        ) : (
          <ButtonLink label={t.bar.home} href={ROOT} />
        )}
        {session && <ButtonLink icon={History} label={t.bar.replay} href={replayAddress(session)} />}
      </div>
      {opener.obstacle}
    </section>
  );
}
