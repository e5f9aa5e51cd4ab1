import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { Pager } from "../output/Pager";
import type { Setup } from "../protocol";
import { useRun, useService } from "../service/context";
import { Reading } from "../service/Reading";
import { useEvery } from "../service/useEvery";
import { Visible } from "../text/Visible";

const LOOK_MS = 250;

/** The command, and what its last attempt has printed so far. */
export function SetupOutput({ setup }: { setup: Setup }): JSX.Element {
  const { call, status } = useService();
  const { id: run, isShown } = useRun();
  const reading = useMemo(
    () => new Reading((offset, length) => call({ type: "read_setup", run, offset, length }), true),
    [call, run, setup.started_at],
  );
  const isLive = setup.status === "running" && isShown.value && status.value === "online";
  useEffect(() => {
    reading.catchUp();
  }, [reading, isLive, setup.status, status.value]);
  useEvery(isLive && LOOK_MS, () => reading.catchUp(), [reading]);
  return (
    <div class="setup-output">
      {setup.command && (
        <p class="command mono" tabIndex={0}>
          <Visible text={setup.command} />
        </p>
      )}
      {Boolean(reading.shown.value?.size || reading.failure.value) && (
        <Pager reading={reading} fileName="setup.log" />
      )}
    </div>
  );
}
