import { Eye, GitFork } from "lucide-preact";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { navigate, replayAddress, runAddress } from "../browser/routing";
import { Button, ButtonLink } from "../design/buttons";
import { Callout } from "../design/Callout";
import type { Open, Run } from "../protocol";
import { wouldHave } from "../service/capabilities";
import { useService } from "../service/context";
import { useAction } from "../service/useAction";
import { t } from "../wording";
import { RefusalOrConsent } from "./RefusalOrConsent";

type Wish = Omit<Open, "type">;

/** Work to do for the new run before its screen is shown. */
type Prepare = (run: Run) => Promise<void>;

export interface Opener {
  open(wish: Wish, prepare?: Prepare): void;
  busy: boolean;
  folderRefused: boolean;
  dismiss(): void;
  /** What stands in the way, with the ways past it. It belongs under the button. */
  obstacle: JSX.Element;
}

function nameOf({ fork, resume }: Wish): string {
  return fork ? t.opening.fork : resume ? t.home.resumeHint : t.home.open;
}

/** Opens a run and goes to it, with what was never sent in `ended`, or in the session's last run. */
export function useOpener(ended?: string): Opener {
  const { call, runList, offerBack } = useService();
  const action = useAction();
  const last = useRef<{ wish: Wish; prepare?: Prepare }>({ wish: { folder: "" } });
  const { failure, dismiss } = action;

  function open(wish: Wish, prepare?: Prepare): void {
    if (action.busy) return;
    last.current = { wish, prepare };
    action.attempt(async () => {
      const run = await call({ type: "open", ...wish });
      const before =
        ended ?? runList.peek()?.ended.find((each) => run.session && each.session === run.session)?.run;
      if (before) await offerBack(before, run);
      await prepare?.(run);
      navigate(runAddress(run));
    }, nameOf(wish));
  }

  function obstacle(): JSX.Element {
    const { wish, prepare } = last.current;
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
                onClick={() => open({ ...wish, fork: true })}
              />
            </div>
          </div>
        </Callout>
      );
    }
    return (
      <RefusalOrConsent
        of={action}
        remembered={wouldHave(wish, "own_trust") || Boolean(wish.worktree)}
        onAgree={(agreed) => open({ ...wish, trust: true, agreed }, prepare)}
      />
    );
  }

  const folderRefused = failure?.code.startsWith("folder_") ?? false;
  return { open, busy: action.busy, folderRefused, dismiss, obstacle: obstacle() };
}
