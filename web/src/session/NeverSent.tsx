import type { JSX } from "preact";
import { CopyButton } from "../design/CopyButton";

/** What was written for a run that has no message box now. */
export function NeverSent({ label, texts }: { label: string; texts: string[] }): JSX.Element | null {
  if (!texts.some(Boolean)) return null;
  return (
    <div class="never-sent">
      <p class="muted">{label}</p>
      {texts.filter(Boolean).map((text, index) => (
        <div key={index}>
          <span class="wrapped">{text}</span>
          <CopyButton text={text} />
        </div>
      ))}
    </div>
  );
}
