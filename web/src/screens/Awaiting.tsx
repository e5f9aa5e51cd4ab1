/** What a screen shows in place of an answer that is missing or incomplete. */

import "./screens.css";
import type { JSX } from "preact";
import { Link, placeAddress } from "../browser/routing";
import { Callout, Refusal } from "../design/Callout";
import { Loading } from "../design/Placeholder";
import { reachOf } from "../design/reach";
import { sentenceOf } from "../design/sentenceOf";
import type { Machine, Progress } from "../protocol";
import { useHub, useService } from "../service/context";
import type { Failure } from "../service/Failure";
import type { Lookup } from "../service/useLookup";
import { t } from "../wording/history";

// Less history than this is read before the person could read a notice about it.
const NOTICEABLE_BYTES = 4_000_000;

/** Stands in for an answer that has not come, or says that the one shown is not complete. */
export function Awaiting({
  lookup,
}: {
  lookup: Pick<Lookup<unknown>, "value"> & { failure?: Failure | undefined };
}): JSX.Element | null {
  const { value, failure } = lookup;
  const [{ machine }, hub] = [useService(), useHub()];
  const row = hub.machineNamed(machine);
  if (row && row.state !== "connected") return <OutOfReach machine={row} isKnown={value !== undefined} />;
  if (machine && !row && hub.machines.value)
    return <Callout tone="danger">{sentenceOf({ code: "unknown_machine", subject: machine })}</Callout>;
  if (failure && failure.code !== "offline") return <Callout tone="danger">{sentenceOf(failure)}</Callout>;
  if (value) return <Scanning of={value} />;
  return failure ? <Refusal of={{ failure }} /> : <Loading />;
}

/** Says that an answer is not complete, if the history is still being read. */
export function Scanning({ of: answer, machine }: { of: unknown; machine?: string }): JSX.Element | null {
  const progress: Progress | null | undefined = Object(answer).progress;
  if (!progress || progress.total - progress.read < NOTICEABLE_BYTES) return null;
  return (
    <label class="scanning muted">
      {machine && `${machine} · `}
      {t.scanning(progress.read / progress.total)}
      <progress value={progress.read} max={progress.total} />
    </label>
  );
}

/** `isKnown` says whether the screen still shows what the machine last said. */
export function OutOfReach({ machine, isKnown }: { machine: Machine; isKnown: boolean }): JSX.Element {
  return (
    <Callout tone="warning" urgent={false}>
      {t.reach.about(machine.name, reachOf(machine) ?? "").replace(/[^…]$/, "$&.")}{" "}
      {isKnown ? t.everywhere.lastKnown : t.everywhere.leftOut}{" "}
      <Link href={placeAddress("machines")}>{t.places.machines}</Link>
    </Callout>
  );
}

/** One notice for them all, since a laptop with no network loses every machine at once. */
export function LeftOut({ machines }: { machines: Machine[] }): JSX.Element | null {
  const [first, second] = machines;
  if (!second) return first ? <OutOfReach machine={first} isKnown={false} /> : null;
  return (
    <Callout tone="warning" urgent={false}>
      {t.everywhere.allLeftOut(machines.map(({ name }) => name).join(", "))}{" "}
      <Link href={placeAddress("machines")}>{t.places.machines}</Link>
    </Callout>
  );
}
