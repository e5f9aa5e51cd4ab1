import { useRef } from "preact/hooks";
import type { Port } from "../protocol";
import { useRun } from "../service/context";
import { usePolled } from "../service/useLookup";

/** The ports that the run listens on. While the pane is hidden, they stay as they were last seen. */
export function usePorts(isShown: boolean): Port[] | undefined {
  const { id } = useRun();
  const { value } = usePolled(isShown ? { type: "list_ports", run: id } : undefined);
  const last = useRef(value);
  last.current = value ?? last.current;
  return last.current;
}
