import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { lazy } from "../../design/onDemand";
import type { Prompt } from "../../protocol";
import type { Source } from "./RewindDialog";

const RewindDialog = lazy(async () => (await import("./RewindDialog")).RewindDialog);

/** What opens the dialog at a prompt, and the dialog. */
export function useRewind(source: Source): [(prompt: Prompt) => void, JSX.Element | undefined] {
  const [prompt, setPrompt] = useState<Prompt | undefined>(undefined);
  const close = (): void => setPrompt(undefined);
  return [setPrompt, prompt && <RewindDialog {...source} prompt={prompt} onClose={close} />];
}
