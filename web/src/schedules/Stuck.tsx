import type { JSX } from "preact";
import { OnMachine } from "../design/OnMachine";
import type { Machine } from "../protocol";
import { OutOfReach } from "../screens/Awaiting";
import { useHub, useService } from "../service/context";
import { t } from "../wording/schedules";
import { Rows } from "./Rows";

/** For the inbox: the schedules that have paused by themselves. Only the machines that have some are asked. */
export function Stuck(): JSX.Element {
  const { schedules, machines, stuckSchedules } = useHub();
  const own = schedules.stuck.value;
  const others = machines.value?.filter((machine) => machine.stuck_schedules > 0) ?? [];
  const title = t.schedules.stuck(stuckSchedules.value);
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <div class="stack">
        {own.length > 0 && <Rows group="stuck" schedules={own} />}
        {others.map((machine) => (
          <OnMachine key={machine.name} name={machine.name}>
            <StuckThere machine={machine} />
          </OnMachine>
        ))}
      </div>
    </section>
  );
}

function StuckThere({ machine }: { machine: Machine }): JSX.Element | null {
  const stuck = useService().schedules.stuck.value.map((schedule) => ({
    ...schedule,
    machine: machine.name,
  }));
  if (stuck.length > 0) return <Rows group={`stuck.${machine.name}`} schedules={stuck} />;
  return machine.state === "connected" ? null : <OutOfReach machine={machine} isKnown={false} />;
}
