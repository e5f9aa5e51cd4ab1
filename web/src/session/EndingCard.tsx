import { ArchiveRestore, GitFork, History, MessageSquarePlus, Play } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button, ButtonLink } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { lazy } from "../design/onDemand";
import { sentenceOf } from "../design/sentenceOf";
import { withCode } from "../design/withCode";
import { Output } from "../output/Output";
import type { Run } from "../protocol";
import { can } from "../service/capabilities";
import { useRun, useService } from "../service/context";
import { takesMessages } from "../service/standing";
import { useAction } from "../service/useAction";
import { t } from "../wording";
import { agentTitle } from "../wording/agents";
import { NeverSent } from "./NeverSent";
import { WasAsking } from "./Pause";
import { storedSession } from "./storedSession";
import { useWaking } from "./useWaking";

const Forking = lazy(async () => (await import("./Forking")).Forking);

function headingOf({ archived, obstacle, ending, agent }: Run): string {
  if (archived) return t.life.archived;
  return obstacle || !ending ? t.life.blocked : t.ending.reasons[ending.reason](agentTitle(agent));
}

function explanationOf(run: Run): string {
  const { archived, obstacle, ending } = run;
  if (archived) return t.life.archivedWhy;
  if (obstacle) return sentenceOf(obstacle);
  const sentences = [
    ending?.reason.startsWith("cli_") && `${t.told(ending.cause.replace(/\.$/, ""))}.`,
    ending?.step === "kill" && t.ending.killed,
    storedSession(run) ? t.ending.kept : t.ending.nothingKept,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** For a run that a message alone cannot wake: why, and what can still be done. */
export function EndingCard({ run }: { run: Run }): JSX.Element {
  const { call, withTilde, placeAddress, replayAddress, runAddress } = useService();
  const { state, outbox } = useRun();
  const [waking, unarchiving] = [useWaking(run), useAction()];
  const [forks, setForks] = useState(0);
  // The run keeps its old folder until it wakes, so the new one goes with every try, past any other obstacle.
  const [folder, setFolder] = useState<string>();
  const [session, code] = [storedSession(run), run.archived ? undefined : run.obstacle?.code];
  const lacksFolder = code?.startsWith("folder_");
  const hasFailed = !run.archived && (code || (run.ending?.cause && !run.asleep));
  const unsent = takesMessages(run) ? [] : [...outbox.editor.textsOf(state.queue.value), outbox.draft.value];

  function resume(event: Event): void {
    event.preventDefault();
    waking.wake({ folder });
  }

  const unarchive = (): unknown =>
    unarchiving.attempt(() => call({ type: "unarchive", run: run.run }), t.life.unarchive);
  const fork = (): void => setForks(forks + 1);
  return (
    <section class={`ending card stack ${hasFailed ? "failed" : ""}`} aria-label={t.ending.label}>
      <div role="status">
        <h2>{headingOf(run)}</h2>
        <p class="muted wrapped">
          {withCode(explanationOf(run))} {lacksFolder && t.life.otherFolder}{" "}
          {code === "unknown_session" && t.life.anewWhy}
        </p>
      </div>
      {hasFailed && !code && run.ending?.output && <Output text={run.ending.output} />}
      <WasAsking run={run} />
      <NeverSent label={t.ending.keptUnsent} texts={unsent} />
      <form class="actions" onSubmit={resume}>
        {lacksFolder && (
          <input
            class="field"
            aria-label={t.life.folder}
            autocapitalize="off"
            spellcheck={false}
            value={folder ?? withTilde(run.cwd)}
            onInput={(event) => setFolder(event.currentTarget.value)}
          />
        )}
        {run.archived ? (
          <Button
            tone="primary"
            icon={ArchiveRestore}
            label={t.life.unarchive}
            busy={unarchiving.busy}
            onClick={unarchive}
          />
        ) : (
          code !== "record_damaged" && (
            <Button
              tone={code === "unknown_session" ? "" : "primary"}
              icon={Play}
              label={t.ending.resume}
              busy={waking.busy}
              type="submit"
            />
          )
        )}
        {code === "unknown_session" && (
          <Button
            tone="primary"
            icon={MessageSquarePlus}
            label={t.life.anew}
            onClick={() => waking.wake({ folder, anew: true })}
          />
        )}
        {code === "record_damaged" && (
          <ButtonLink icon={History} label={t.places.history} href={placeAddress("projects")} />
        )}
        {code === "session_in_use" && (
          <ButtonLink
            label={t.life.toOther}
            href={runAddress({ run: run.obstacle?.subject ?? "", session })}
          />
        )}
        {code === "session_elsewhere" && can(run, "rewind") && (
          <Button icon={GitFork} label={t.opening.fork} title={t.opening.forkHint} onClick={fork} />
        )}
        {session && code !== "unknown_session" && (
          <ButtonLink icon={History} label={t.bar.replay} href={replayAddress(session)} />
        )}
      </form>
      {waking.refusal}
      {forks > 0 && <Forking run={run} presses={forks} />}
      <Refusal of={unarchiving} />
    </section>
  );
}
