import "./home.css";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { hasRoomForSidebar } from "../browser/viewport";
import { Fetching } from "../design/Fetching";
import { lazy } from "../design/onDemand";
import { Loading } from "../design/Placeholder";
import { useTitle } from "../design/useTitle";
import { Inbox } from "../inbox/Inbox";
import { TutorialLink } from "../manual/Help";
import { useHub } from "../service/context";
import { needsPerson } from "../service/standing";
import { t } from "../wording";

export const OpenForm = lazy(async () => (await import("../opening/OpenForm")).OpenForm, Fetching);
const Keys = lazy(async () => (await import("./Keys")).Keys);
const Stuck = lazy(async () => (await import("../schedules/Stuck")).Stuck);

/** What the address says of the new run. */
interface Preset {
  folder: string | null;
  machine: string | null;
}

/** What needs the person, and under it the way to start a run. On a phone it heads the list of runs. */
export function Home({ folder, machine }: Preset): JSX.Element {
  const { everywhere, stuckSchedules } = useHub();
  useTitle();
  const [runs, isWide] = [everywhere.runs.value, hasRoomForSidebar.value];
  // Once the person is writing, the inbox goes under the form, so that a new request does not push the form down.
  const [isWriting, setWriting] = useState(false);
  if (!runs) return <Loading />;
  const isStuck = stuckSchedules.value > 0;
  const isEmpty = !runs.some(needsPerson) && !isStuck;
  const inbox = (
    <>
      <Inbox />
      {isStuck && <Stuck />}
    </>
  );
  const formLeads = isWriting || folder !== null;
  return (
    <>
      {isWide && <h1 class="for-screen-readers">{t.name}</h1>}
      {!formLeads && inbox}
      {(isEmpty || formLeads) && (isWide || runs.length > 0) && (
        <p class="inbox-line muted">
          <strong>{t.inbox.title}</strong> {isEmpty ? t.inbox.empty : t.inbox.below}
        </p>
      )}
      {(isWide || runs.length === 0 || formLeads) && (
        <section onInput={() => isEmpty && setWriting(true)}>
          <h2>{t.places.new}</h2>
          <Form folder={folder} machine={machine} />
          {runs.length === 0 && (
            <p class="newcomer muted">
              {t.manual.newHere} <TutorialLink />
            </p>
          )}
        </section>
      )}
      {formLeads && inbox}
      {isWide && runs.length > 1 && <Keys />}
    </>
  );
}

export function NewRun({ folder, machine }: Preset): JSX.Element {
  useTitle(t.places.new);
  return (
    <div class="new-run stack">
      <h1>{t.places.new}</h1>
      <Form folder={folder} machine={machine} />
    </div>
  );
}

function Form({ folder, machine }: Preset): JSX.Element {
  const { welcome, withTildeOn } = useHub();
  if (!welcome.value) return <Loading />;
  return (
    <OpenForm
      initialFolder={withTildeOn(machine, folder ?? welcome.value.demo?.folder ?? "")}
      initialMachine={machine}
    />
  );
}
