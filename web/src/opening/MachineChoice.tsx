import { Server } from "lucide-preact";
import type { JSX } from "preact";
import { Callout } from "../design/Callout";
import { sentenceOf } from "../design/sentenceOf";
import type { Machine } from "../protocol";
import { useHub } from "../service/context";
import { t } from "../wording/newRun";
import { Chip } from "./Chip";

/** Stands for any machine that has the repository and a free place. No real machine can have this name. */
export const ANY_MACHINE = "*";

interface Props {
  /** Null is the hub. */
  chosen: string | null;
  offersAny?: boolean;
  onPick(machine: string | null): void;
}

function stateOf({ state, awake, max_runs }: Machine): string {
  return state === "connected" ? t.runsOn.free(Math.max(0, max_runs - awake)) : t.runsOn.away;
}

/** The choice of a run's machine. It is not drawn if the hub is the only one. */
export function MachineChoice({ chosen, offersAny, onPick }: Props): JSX.Element | null {
  const machines = useHub().machines.value ?? [];
  if (machines.length === 0) return null;
  const options = [
    { value: "", ...t.runsOn.here },
    ...machines.map((machine) => ({
      value: machine.name,
      name: `${machine.name} · ${stateOf(machine)}`,
      face: machine.name,
      hint: machine.destination,
    })),
    ...(offersAny ? [{ value: ANY_MACHINE, ...t.runsOn.any }] : []),
  ];
  return (
    <div class="machine-choice chips">
      <Chip
        icon={Server}
        label={t.runsOn.label}
        options={options}
        chosen={chosen ?? ""}
        isChanged={chosen !== null}
        onPick={(value) => onPick(value || null)}
      />
    </div>
  );
}

/** Says, before a prompt is written, why that machine could not work on it. */
export function MachineWarning({ name }: { name: string | null }): JSX.Element | null {
  const { state, problem } = useHub().machineNamed(name) ?? {};
  if (name && state === "unreachable") return <Callout tone="warning">{t.runsOn.isAway(name)}</Callout>;
  if (state !== "connected" || !problem) return null;
  return <Callout tone="warning">{sentenceOf(problem)}</Callout>;
}

/** What was chosen, unless that machine has been removed since. */
export function useStillListed(chosen: string | null | undefined): string | null {
  const machines = useHub().machines.value;
  if (!chosen || !machines) return chosen ?? null;
  return machines.some(({ name }) => name === chosen || chosen === ANY_MACHINE) ? chosen : null;
}
