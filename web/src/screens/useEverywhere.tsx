/** One question, put to every machine at once. Each answers in its own time, so none waits for another. */

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Callout } from "../design/Callout";
import { OnMachine } from "../design/OnMachine";
import { Spinner } from "../design/Placeholder";
import { sentenceOf } from "../design/sentenceOf";
import type { Machine } from "../protocol";
import { useHub, useService } from "../service/context";
import { Failure } from "../service/Failure";
import type { Service } from "../service/Service";
import { t } from "../wording/history";
import { LeftOut, OutOfReach, Scanning } from "./Awaiting";
import type { Shape } from "./shapes";

export interface Read<Value> {
  value: Value | undefined;
  failure?: Failure | undefined;
  /** Whether more is on its way, though there is a value. */
  busy?: boolean;
}

export interface Answer<Value> {
  service: Service;
  value: Value;
}

interface Everywhere<Value> {
  /** What the screen's own machine says. */
  own: Read<Value>;
  /** The answers so far: that of the screen's own machine, then the others' in the order of the list of machines. */
  answers: Answer<Value>[];
  /** Whether there are other machines to ask. */
  isShared: boolean;
  /** Whether a machine that is within reach has more to say. */
  busy: boolean;
  /** The caller must draw this. It is what asks the other machines, and it shows which of them have not answered. */
  others: JSX.Element;
}

/**
 * `useRead` is a hook that asks its `useService`. It runs once for each machine, unless `isAlone`.
 * Another machine's answer counts only if it has the `shape`.
 */
export function useEverywhere<Value>(
  useRead: () => Read<Value>,
  shape: Shape,
  isAlone = false,
): Everywhere<Value> {
  const [service, hub] = [useService(), useHub()];
  const own = useRead();
  const [reads, setReads] = useState<ReadonlyMap<string, Read<Value>>>(new Map());
  const machines = isAlone ? [] : (hub.machines.value ?? []);
  const all = [
    { service, read: own, isAway: false },
    ...machines.map(({ name, state }) => ({
      service: hub.on(name),
      read: reads.get(name),
      isAway: state !== "connected",
    })),
  ];
  const missing = machines.filter(({ name, state }) => state !== "connected" && !reads.get(name)?.value);
  const others = (
    <>
      <LeftOut machines={missing} />
      {machines.map((machine) => (
        <OnMachine key={machine.name} name={machine.name}>
          <Reader
            machine={machine}
            useRead={useRead}
            shape={shape}
            onRead={(read) => setReads((before) => new Map(before).set(machine.name, read))}
          />
        </OnMachine>
      ))}
    </>
  );
  return {
    own,
    answers: all.flatMap(({ service, read }) => (read?.value ? [{ service, value: read.value }] : [])),
    isShared: machines.length > 0,
    busy: all.some(({ read, isAway }) => !isAway && !read?.failure && (!read?.value || read.busy)),
    others,
  };
}

interface ReaderProps<Value> {
  machine: Machine;
  useRead(): Read<Value>;
  shape: Shape;
  onRead(read: Read<Value>): void;
}

function Reader<Value>({ machine, useRead, shape, onRead }: ReaderProps<Value>): JSX.Element | null {
  const { value, failure, busy } = useRead();
  const { name } = machine;
  const isGarbled = useMemo(() => value !== undefined && !shape(value), [value]);
  useLayoutEffect(
    () =>
      onRead(
        isGarbled ? { value: undefined, failure: new Failure("bad_message") } : { value, failure, busy },
      ),
    [value, failure, busy],
  );
  if (isGarbled) return <Callout tone="danger">{t.remote.undrawable(name)}</Callout>;
  if (machine.state !== "connected") return value ? <OutOfReach machine={machine} isKnown /> : null;
  if (failure && failure.code !== "offline")
    return (
      <Callout tone="danger">
        <strong>{t.everywhere.refused(name)}</strong> {sentenceOf(failure)}
      </Callout>
    );
  if (value) return <Scanning of={value} machine={name} />;
  return (
    <p class="awaited-machine aside muted flex-row">
      <Spinner /> {t.everywhere.waiting(name)}
    </p>
  );
}
