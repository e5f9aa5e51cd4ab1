import "./machines.css";
import { Plus } from "lucide-preact";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { useRemembered } from "../browser/visits";
import { Button } from "../design/buttons";
import { Loading } from "../design/Placeholder";
import type { Machine } from "../protocol";
import { Heading } from "../screens/layout";
import { useHub } from "../service/context";
import { t } from "../wording/machinesScreen";
import { AddForm } from "./AddForm";
import { MachineCard } from "./MachineCard";

/** A machine that has never answered is being added. It comes first, so that its steps show right under the form. */
const unansweredFirst = (all: Machine[]): Machine[] => [
  ...all.filter(({ version }) => !version),
  ...all.filter(({ version }) => version),
];

export function Machines(): JSX.Element {
  const machines = useHub().machines.value;
  const [isAdding, setAdding] = useRemembered("adding", false);
  const actions = useRef<HTMLDivElement>(null);
  const showsForm = isAdding || machines?.length === 0;

  function close(): void {
    setAdding(false);
    // The form goes, and the focus would go with it.
    setTimeout(() => actions.current?.querySelector("button")?.focus());
  }

  return (
    <>
      <Heading title={t.places.machines} about={t.machines.about}>
        {machines && !showsForm && (
          <div ref={actions}>
            <Button icon={Plus} label={t.machines.add} onClick={() => setAdding(true)} />
          </div>
        )}
      </Heading>
      {!machines && <Loading />}
      {showsForm && (
        <AddForm
          isAsked={isAdding}
          canClose={Boolean(machines?.length)}
          onStart={() => setAdding(true)}
          onClose={close}
        />
      )}
      {machines && machines.length > 0 && (
        <ul class="plain-list stack" aria-label={t.places.machines}>
          {(showsForm ? unansweredFirst(machines) : machines).map((machine) => (
            <MachineCard key={machine.name} machine={machine} />
          ))}
        </ul>
      )}
    </>
  );
}
