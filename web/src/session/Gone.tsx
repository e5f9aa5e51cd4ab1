import { History, Play } from "lucide-preact";
import type { JSX } from "preact";
import { Bar } from "../bar/Bar";
import { ROOT } from "../browser/root";
import { Button, ButtonLink } from "../design/buttons";
import { useOpener } from "../opening/useOpener";
import { StoredThread } from "../replay/StoredThread";
import { useService } from "../service/context";
import type { Outbox } from "../service/Outbox";
import { useStored } from "../service/useStored";
import { t } from "../wording";
import { NeverSent } from "./NeverSent";

/** The service does not know the run, but the address may still name its session. */
export function Gone({ session, outbox }: { session: string | null; outbox: Outbox }): JSX.Element {
  const { replayAddress } = useService();
  const stored = useStored(session);
  const opener = useOpener(outbox.run);
  const cwd = stored.facts?.cwd ?? null;
  return (
    <>
      <Bar cwd={cwd} title={stored.facts?.title} />
      {session ? <StoredThread stored={stored} /> : <div class="thread-frame" />}
      {(!session || stored.facts || stored.failure) && (
        <div class="dock column">
          <div class="pending">
            <section class="ending card stack" aria-label={t.ending.label}>
              <div role="status">
                <h2>{t.ending.gone}</h2>
                <p class="muted">{stored.facts ? t.ending.kept : t.ending.nothingKept}</p>
              </div>
              <NeverSent label={t.ending.unsent} texts={[...outbox.editor.textsOf([]), outbox.draft.value]} />
              <div class="actions">
                {cwd ? (
                  <Button
                    tone="primary"
                    icon={Play}
                    label={t.ending.resume}
                    busy={opener.busy}
                    onClick={() => opener.open({ folder: cwd, resume: session })}
                  />
                ) : (
                  <ButtonLink label={t.bar.home} href={ROOT} />
                )}
                {session && stored.facts && (
                  <ButtonLink icon={History} label={t.bar.replay} href={replayAddress(session)} />
                )}
              </div>
              {opener.obstacle}
            </section>
          </div>
        </div>
      )}
    </>
  );
}
