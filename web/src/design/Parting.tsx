/** Stopping and archiving a run, from wherever they are asked for. */

import { signal } from "@preact/signals";
import { Undo2, X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { beside, showBeside } from "../browser/beside";
import { navigate, placeAddress, route, runAddress } from "../browser/routing";
import type { Run } from "../protocol";
import { useHub, useService } from "../service/context";
import type { Service } from "../service/Service";
import { type Stake, stakesOf } from "../service/standing";
import { type Action, useAction } from "../service/useAction";
import { busyWith } from "../service/useShells";
import { t } from "../wording";
import { titleOf } from "../wording/format";
import { Button, IconButton } from "./buttons";
import { Refusal } from "./Callout";
import { Confirmation, type Proposal } from "./Confirmation";

const UNDO_MS = 15_000;

const proposed = signal<Proposal | undefined>(undefined);
const archived = signal<{ service: Service; run: Run; wasShown: boolean } | undefined>(undefined);

async function archive(service: Service, run: Run): Promise<void> {
  await service.call({ type: "archive", run: run.run });
  const here = route.peek();
  const wasShown = here.screen === "session" && here.run === run.run;
  const other = beside.peek();
  if (wasShown || other === run.run) showBeside(undefined);
  if (wasShown) navigate(other ? runAddress({ run: other, session: null }) : placeAddress("home"));
  archived.value = { service, run, wasShown };
}

/** Gives the way to stop or archive a run. It asks first if something is at stake. */
export function useParting(action: Action): (how: "stop" | "archive", run: Run) => void {
  const [nearest, hub] = [useService(), useHub()];
  return async (how, run) => {
    const service = nearest.machine ? nearest : hub.on(run.machine);
    const isNew = service.machine !== null && !service.shells.peek();
    if (isNew && !(await action.attempt(() => service.caughtUp(), t.parting[how].verb))) return;
    const outbox = service.outboxOf(run.run);
    const stakes: (Stake | "schedules")[] = stakesOf(run, outbox.hasDraft);
    if (service.schedules.pendingFor(run).some(({ paused }) => !paused)) stakes.push("schedules");
    const shells = how === "archive" ? service.shells.peek()?.filter(({ work }) => work === run.work) : [];
    const cut = shells?.map(busyWith).filter(Boolean) ?? [];
    const words = t.parting[how];
    const work = (): Promise<unknown> =>
      how === "stop" ? service.call({ type: "stop", run: run.run }) : archive(service, run);
    const details = (
      <>
        <ul class="stakes">
          {stakes.map((stake) => (
            <li key={stake}>{t.parting.stakes[stake]}</li>
          ))}
          {cut.length > 0 && (
            <li class="wrapped">
              {t.parting.endsShells} <code>{cut.join(", ")}</code>
            </li>
          )}
        </ul>
        <p class="muted">{words.kept}</p>
      </>
    );
    if (stakes.length || cut.length)
      proposed.value = { title: words.title(titleOf(run)), verb: words.verb, details, work };
    else action.attempt(work, words.verb);
  };
}

function clear(): void {
  proposed.value = archived.value = undefined;
}

/** Draws the confirmation before a stop or an archive, and the offer to undo after an archive. */
export function PartingHost(): JSX.Element {
  const last = archived.value;
  const undoing = useAction(last);
  useEffect(() => {
    const timer = setTimeout(() => (archived.value = undefined), UNDO_MS);
    return () => clearTimeout(timer);
  }, [last]);

  async function undo(): Promise<void> {
    if (!last) return;
    const run = await last.service.call({ type: "unarchive", run: last.run.run });
    if (last.wasShown) navigate(last.service.runAddress(run));
    clear();
  }

  return (
    <>
      <div class="toasts" role="status">
        <Refusal of={undoing} />
        {last && (
          <div class="toast card flex-row">
            <span>{t.parting.archived(titleOf(last.run))}</span>
            <Button
              icon={Undo2}
              label={t.parting.undo}
              onClick={() => undoing.attempt(undo, t.parting.undo)}
            />
            <IconButton icon={X} label={t.common.dismiss} onClick={clear} />
          </div>
        )}
      </div>
      {proposed.value && (
        <Confirmation proposal={proposed.value} onClose={() => (proposed.value = undefined)} />
      )}
    </>
  );
}
