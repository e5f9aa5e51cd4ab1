import { useRef } from "preact/hooks";
import type { Registered } from "../protocol";
import { usePolled } from "../service/useLookup";

interface Writer {
  /** The Claude Code that has the session open. */
  writer: Registered | undefined;
  /** The session that it has gone on to meanwhile, as by `/clear` or `/resume`. */
  sequel: string | undefined;
}

export function useWriter(session: string | undefined): Writer {
  const registry = usePolled(session ? { type: "list_registry" } : undefined).value;
  const alive = registry?.filter((entry) => !entry.ghost) ?? [];
  const writer = alive.find((entry) => entry.session === session);
  const lastPid = useRef<number | undefined>(undefined);
  if (writer) lastPid.current = writer.pid;
  const moved = writer ? undefined : alive.find(({ pid }) => pid === lastPid.current);
  return { writer, sequel: moved?.session ?? undefined };
}
