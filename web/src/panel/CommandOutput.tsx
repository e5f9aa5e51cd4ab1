import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Dialog } from "../design/Dialog";
import { Pager } from "../output/Pager";
import type { Background } from "../protocol";
import { useRun, useService } from "../service/context";
import { Reading } from "../service/Reading";
import { t } from "../wording/panelTabs";
import { CommandState } from "./Commands";

export function CommandOutput({ command, onClose }: { command: Background; onClose(): void }): JSX.Element {
  const { call, status, readings } = useService();
  const asked = { type: "read_output", run: useRun().id, command: command.id } as const;
  const reading =
    readings.get(command.id) ?? new Reading((offset, length) => call({ ...asked, offset, length }), true);
  readings.set(command.id, reading);
  useEffect(() => reading.catchUp(), [reading, command.output_bytes, command.status, status.value]);
  return (
    <Dialog title={command.description || t.background.output} shape="wide" onClose={onClose}>
      <p class="mono wrapped">{command.command}</p>
      <CommandState command={command} />
      <Pager reading={reading} fileName={`${command.id}.log`} />
    </Dialog>
  );
}
