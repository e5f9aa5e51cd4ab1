import type { JSX } from "preact";
import type { Run } from "../protocol";
import { t } from "../wording";
import { Segments } from "./Segments";

type Mode = Run["mode"];

interface Props {
  label: string;
  mode: Mode;
  modes?: Mode[];
  disabled?: boolean;
  onPick(mode: Mode): void;
}

const ALL: Mode[] = ["default", "auto", "acceptEdits", "plan"];

/** The modes that a run can have. A sandboxed run has no Auto, in which a model would approve leaving the sandbox. */
export const modesFor = ({ sandbox, modes = ALL }: { sandbox?: boolean | null; modes?: Mode[] }): Mode[] =>
  ALL.filter((mode) => modes.includes(mode) && !(sandbox && mode === "auto"));

export function ModePicker({ mode, modes = ALL, ...rest }: Props): JSX.Element {
  return <Segments {...rest} chosen={mode} segments={modes.map((value) => ({ value, ...t.modes[value] }))} />;
}
