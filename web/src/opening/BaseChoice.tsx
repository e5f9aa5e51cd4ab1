import { GitCommitHorizontal } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Branches } from "../protocol";
import { t } from "../wording/newRun";
import { Chip } from "./Chip";

// The option for typing a name. Its space keeps it from clashing with a branch's name.
const TYPED = " typed";

interface Props {
  branches: Branches | undefined;
  /** Null for what the folder has checked out. */
  base: string | null;
  onPick(base: string | null): void;
}

/** Where a new worktree starts: one of the latest branches, or whatever is typed. */
export function BaseChoice({ branches, base, onPick }: Props): JSX.Element {
  const words = t.newRun.base;
  const [wantsToType, setWantsToType] = useState(false);
  const names = (branches?.names ?? []).filter((name) => name !== branches?.current);
  const isTyped = base !== null && (wantsToType || (branches !== undefined && !names.includes(base)));
  const current = branches?.current ?? words.presentCommit;
  const options = [
    { value: "", name: words.current(current), face: words.from(current), hint: words.currentHint },
    { value: TYPED, name: words.other, face: words.from(""), hint: words.hint },
    ...names.map((name) => ({ value: name, name, face: words.from(name), hint: words.hint })),
  ];

  function pick(value: string): void {
    setWantsToType(value === TYPED);
    onPick(value === TYPED ? "" : value || null);
  }

  return (
    <>
      <Chip
        icon={GitCommitHorizontal}
        label={words.name}
        options={options}
        chosen={isTyped ? TYPED : (base ?? "")}
        isChanged={base !== null}
        onPick={pick}
      />
      {isTyped && <RefField label={words.typed} example={words.example} value={base} onInput={onPick} />}
    </>
  );
}

interface FieldProps {
  label: string;
  example: string;
  value: string;
  onInput(value: string): void;
}

/** A field for the name of a branch, a tag or a commit. */
export function RefField({ label, example, value, onInput }: FieldProps): JSX.Element {
  return (
    <input
      class="field branch"
      aria-label={label}
      placeholder={example}
      required
      autocapitalize="off"
      autocomplete="off"
      spellcheck={false}
      value={value}
      onInput={(event) => onInput(event.currentTarget.value.trim())}
    />
  );
}
