import { SlidersHorizontal } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Capability, wouldHave } from "../service/capabilities";
import { t } from "../wording";
import type { Choices } from "./choices";
import { LimitsDialog } from "./LimitsDialog";

interface Props {
  choices: Choices;
  /** Whether the other runs that the prompt starts would all have a capability. */
  othersHave?(capability: Capability): boolean;
  onPick(choices: Choices): void;
}

export function LimitsChip({ choices, othersHave = () => true, onPick }: Props): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const { budget, request_timeout, continue_after_limit } = choices;
  const isChanged = (budget ?? request_timeout ?? continue_after_limit ?? null) !== null;
  return (
    <>
      <button
        type="button"
        class={isChanged ? "chip changed" : "chip"}
        title={t.limits.hint}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        <SlidersHorizontal />
        {budget ? `${t.limits.title} · ${t.limits.cap(budget)}` : t.limits.title}
      </button>
      {isOpen && (
        <LimitsDialog
          limits={choices}
          can={(capability) => wouldHave(choices, capability) && othersHave(capability)}
          save={async (limits) => onPick(limits)}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
