import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Dialog } from "../design/Dialog";
import { Pager } from "../output/Pager";
import type { Background } from "../protocol";
import { call, status } from "../service/Connection";
import { Reading } from "../service/Reading";
import { t } from "../wording";
import { CommandState } from "./Commands";

// They outlive the dialog, so that it opens again where the reader was.
const readings = new Map<string, Reading>();

function readingOf(run: string, command: string): Reading {
  let reading = readings.get(command);
  if (!reading) {
    reading = new Reading((offset, length) => call({ type: "read_output", run, command, offset, length }));
    reading.following = true;
    readings.set(command, reading);
  }
  return reading;
}

interface Props {
  run: string;
  command: Background;
  onClose(): void;
}

export function CommandOutput({ run, command, onClose }: Props): JSX.Element {
  const reading = readingOf(run, command.id);
  useEffect(() => reading.catchUp(), [reading, command.output_bytes, command.status, status.value]);
  return (
    <Dialog title={command.description || t.background.output} shape="wide" onClose={onClose}>
      <p class="mono wrapped">{command.command}</p>
      <CommandState command={command} />
      <Pager reading={reading} fileName={`${command.id}.log`} />
    </Dialog>
  );
}
