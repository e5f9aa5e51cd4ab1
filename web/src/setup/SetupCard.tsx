import "./setup.css";
import { Bot, RotateCw } from "lucide-preact";
import type { JSX } from "preact";
import { Elapsed } from "../design/Age";
import { Button } from "../design/buttons";
import { StandingIcon } from "../design/standings";
import { RefusalOrCommands } from "../opening/RefusalOrCommands";
import type { ResolveSetup, Run, Setup } from "../protocol";
import { useService } from "../service/context";
import { Failure } from "../service/Failure";
import type { Standing } from "../service/standing";
import { useAction } from "../service/useAction";
import { t } from "../wording/setup";
import { SetupOutput } from "./SetupOutput";

const STANDINGS: Partial<Record<Setup["status"], Standing>> = {
  failed: "error",
  cut: "interrupted",
  not_agreed: "waiting",
};

function detailOf({ status, step, reason, exit_code }: Setup): string {
  if (status === "failed") return reason ? t.told(reason) : t.setup.exited(t.setup.subjects[step], exit_code);
  return status === "running" && step !== "command" ? t.setup.steps[step] : "";
}

/** The card of a setup that the run's messages wait for: its progress, and the buttons to retry, skip or mend it. */
export function SetupCard({ run, setup }: { run: Run; setup: Setup }): JSX.Element {
  const { call } = useService();
  const action = useAction(setup.status);
  const { status } = setup;
  const standing = STANDINGS[status];
  const resolve = (choice: ResolveSetup["choice"]) => call({ type: "resolve_setup", run: run.run, choice });

  async function retryIfAgreed(): Promise<void> {
    const { not_agreed } = await call({ type: "list_project_commands", run: run.run });
    if (not_agreed.some(({ kind }) => kind === "setup")) throw new Failure("not_agreed", run.run, not_agreed);
    await resolve("retry");
  }

  const retry = (): unknown => action.attempt(retryIfAgreed, t.setup.retry);
  const skip = (): unknown => action.attempt(() => resolve("skip"), t.setup.skip);
  const mend = (): unknown => action.attempt(() => resolve("mend"), t.setup.mend);

  return (
    <>
      <section class="setup card" aria-label={t.setup.name}>
        <div class="heading">
          <StandingIcon standing={standing ?? "working"} />
          <p role="status">
            <strong>{t.setup.statuses[status]}</strong>{" "}
            <span class="muted">
              {detailOf(setup)} {status === "mending" ? t.setup.thenAgain : t.setup.waiting(run.queued)}
            </span>
          </p>
          {status === "running" && setup.started_at && <Elapsed since={setup.started_at} />}
        </div>
        {["running", "failed", "cut"].includes(status) && <SetupOutput setup={setup} />}
        {standing && (
          <fieldset class="actions" disabled={action.busy}>
            {status === "not_agreed" ? (
              <Button tone="primary" label={t.setup.review} onClick={retry} />
            ) : (
              <Button tone="primary" icon={RotateCw} label={t.setup.retry} onClick={retry} />
            )}
            <Button label={t.setup.skip} title={t.setup.skipHint} onClick={skip} />
            {status === "failed" && (
              <Button icon={Bot} label={t.setup.mend} title={t.setup.mendHint} onClick={mend} />
            )}
          </fieldset>
        )}
      </section>
      <RefusalOrCommands of={action} onAgreed={retry} />
    </>
  );
}
