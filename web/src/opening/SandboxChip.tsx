import { Box } from "lucide-preact";
import type { JSX } from "preact";
import { t } from "../wording";
import { Chip } from "./Chip";
import type { Choices } from "./choices";

interface Props {
  choices: Choices;
  onPick(choices: Choices): void;
}

export function SandboxChip({ choices, onPick }: Props): JSX.Element {
  const { label, on, off } = t.sandbox;
  const pick = (value: string): void =>
    onPick(
      value === "on"
        ? { sandbox: true, terminal: false, ...(choices.mode === "auto" && { mode: "default" }) }
        : { sandbox: null },
    );
  return (
    <Chip
      icon={Box}
      label={label}
      options={[
        { value: "off", ...off },
        { value: "on", ...on },
      ]}
      chosen={choices.sandbox ? "on" : "off"}
      isChanged={Boolean(choices.sandbox)}
      onPick={pick}
    />
  );
}
