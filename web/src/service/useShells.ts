import type { Shell } from "../protocol";
import { useRun, useService } from "./context";

/** The shells of the run, the oldest first. Undefined until the service has listed them. */
export function useShells(): Shell[] | undefined {
  const { work } = useRun().state.run.value;
  return useService().shells.value?.filter((shell) => shell.work === work);
}

/** The command that closing it would cut short, if there is one. */
export const busyWith = ({ running, command, foreground }: Shell): string =>
  running ? (command ?? foreground) : "";
