import "./command-line.css";
import type { JSX } from "preact";
import { CopyButton } from "./CopyButton";

/** A command for the person to run in a terminal. */
export function CommandLine({ label, text }: { label: string; text: string }): JSX.Element {
  return (
    <p class="command-line">
      <span>{label}</span> <code>{text}</code>
      <CopyButton text={text} />
    </p>
  );
}
