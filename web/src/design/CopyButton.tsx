import { Check, Copy } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { t } from "../wording";
import { IconButton } from "./buttons";

const CONFIRMATION_MS = 1500;

// Plain HTTP beyond localhost has no clipboard API.
function copyByCommand(text: string): boolean {
  const supply = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const done = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  return done;
}

export function CopyButton({ text, label = t.common.copy }: { text: string; label?: string }): JSX.Element {
  const [copied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      setCopied(copyByCommand(text));
    }
    setTimeout(() => setCopied(false), CONFIRMATION_MS);
  }

  return <IconButton icon={copied ? Check : Copy} label={copied ? t.common.copied : label} onClick={copy} />;
}
