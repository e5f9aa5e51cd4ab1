import { Eye, GitFork } from "lucide-preact";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { navigate } from "../browser/routing";
import { Button, ButtonLink } from "../design/buttons";
import { Callout, Refusal } from "../design/Callout";
import type { Rival, Run, Start } from "../protocol";
import { can, wouldHave } from "../service/capabilities";
import { useHub, useService } from "../service/context";
import type { Service } from "../service/Service";
import { useAction } from "../service/useAction";
import { t } from "../wording";
import { checkOffered } from "./ChosenAgent";
import { makesWorktree, marksTrusted } from "./choices";
import { RefusalOrConsent } from "./RefusalOrConsent";

/** What to open. With a `prompt` id, the run starts with a message. `machine` overrides the screen's machine. */
export type Wish = Omit<Start, "type"> & { machine?: string | null; rivals?: Rival[] };

/** Makes the wish anew for each try, since a try uses up the attachments that were uploaded for it. */
type Make = () => Promise<Wish>;

/** Work to do for the new run before its screen is shown. */
type Prepare = (run: Run, there: Service) => Promise<void>;

export interface Opener {
  open(wish: Wish | Make, prepare?: Prepare): void;
  busy: boolean;
  folderRefused: boolean;
  dismiss(): void;
  /** What stands in the way, with the ways past it. It belongs under the button. */
  obstacle: JSX.Element;
}

function nameOf(wish: Wish | Make): string {
  if (typeof wish === "function") return t.opening.newRun;
  return wish.fork ? t.opening.fork : t.opening.resumeHint;
}

/** Whether a run that already has the session matches the wish. If it does not, a new run is opened on that session. */
function fits(run: Run, wish: Wish): boolean {
  const isAlike = (["mode", "model", "effort"] as const).every((key) => !wish[key] || wish[key] === run[key]);
  const namesDriver = Boolean(wish.driver) || wish.terminal !== undefined;
  const adds = wish.extra_folders?.length || Object.keys(wish.variables ?? {}).length;
  return isAlike && !adds && !(namesDriver && wouldHave(wish, "screen") !== can(run, "screen"));
}

/**
 * Opens a run and goes to its screen. `ended` is an earlier run, whose unsent words move to the new run's message
 * box.
 */
export function useOpener(ended?: string): Opener {
  const [service, hub] = [useService(), useHub()];
  const { offerBack, replayAddress } = service;
  const serviceFor = ({ machine = service.machine }: Wish): Service => hub.on(machine);
  const action = useAction();
  const last = useRef<{ wish: Wish; make: Make; prepare?: Prepare }>(undefined);
  const { failure, dismiss } = action;

  async function runFor({ call }: Service, { machine, rivals, ...wish }: Wish): Promise<Run> {
    if (rivals?.length) return (await call({ type: "start_group", ...wish, rivals }))[0] as Run;
    if (wish.prompt) return call({ type: "start", ...wish });
    const listed = wish.resume && !wish.fork ? await call({ type: "list_runs", which: "all" }) : [];
    // Runs of other machines are skipped: one of them can hold a copy of this session, under the same id.
    const run = listed.find(
      (each) => each.session === wish.resume && !each.machine && !each.obstacle && fits(each, wish),
    );
    if (!run) return call({ type: "open", ...wish });
    const isStopped = run.ending && !run.asleep;
    return isStopped ? call({ type: "wake", run: run.run, trust: wish.trust, agreed: wish.agreed }) : run;
  }

  function open(wished: Wish | Make, prepare?: Prepare): void {
    if (action.busy) return;
    const make = typeof wished === "function" ? wished : async () => wished;
    action.attempt(async () => {
      const wish = await make();
      last.current = { wish, make, prepare };
      const there = serviceFor(wish);
      await checkOffered(there, wish);
      const run = await runFor(there, wish);
      if (ended && ended !== run.run) await offerBack(ended, run);
      await prepare?.(run, there);
      navigate(
        wish.rivals?.length ? there.placeAddress("compare", { group: run.group }) : there.runAddress(run),
      );
    }, nameOf(wished));
  }

  function obstacle(): JSX.Element {
    if (!last.current) return <Refusal of={action} />;
    const { wish, make, prepare } = last.current;
    const retry = (more: Partial<Wish>): void => open(async () => ({ ...(await make()), ...more }), prepare);
    if (failure?.code === "session_elsewhere" && wish.resume) {
      return (
        <Callout tone="warning" onDismiss={dismiss}>
          <div class="stack">
            {t.failures.session_elsewhere(failure.subject)}
            <div class="actions">
              <ButtonLink
                icon={Eye}
                label={t.opening.watch}
                href={replayAddress(wish.resume)}
                title={t.opening.watchHint}
              />
              <Button
                icon={GitFork}
                label={t.opening.fork}
                title={t.opening.forkHint}
                onClick={() => retry({ fork: true })}
              />
            </div>
          </div>
        </Callout>
      );
    }
    return (
      <RefusalOrConsent
        of={action}
        machine={serviceFor(wish).machine}
        remembered={marksTrusted(wish)}
        inWorktree={makesWorktree(wish)}
        onAgree={(agreed) => retry({ trust: true, agreed })}
      />
    );
  }

  const folderRefused = failure?.code.startsWith("folder_") ?? false;
  return { open, busy: action.busy, folderRefused, dismiss, obstacle: obstacle() };
}
