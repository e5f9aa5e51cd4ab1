import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useOpener } from "../opening/useOpener";
import type { Run } from "../protocol";
import { nextDriver } from "../service/capabilities";
import { storedSession } from "./storedSession";

/** Opens a fork of the run each time that `presses` grows, and shows what stands in the way. */
export function Forking({ run, presses }: { run: Run; presses: number }): JSX.Element {
  const opener = useOpener();
  useLayoutEffect(() => {
    const resume = storedSession(run);
    opener.open({ folder: run.cwd, resume, fork: true, mode: run.mode, driver: nextDriver(run) });
  }, [presses]);
  return opener.obstacle;
}
