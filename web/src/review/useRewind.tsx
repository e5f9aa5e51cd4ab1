import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { onDemand } from "../design/onDemand";
import type { Prompt } from "../protocol";
import type { Source } from "./RewindDialog";

const useDialog = onDemand(() => import("./RewindDialog"));

/** What opens the dialog at a prompt, and the dialog. */
export function useRewind(source: Source): [(prompt: Prompt) => void, JSX.Element | undefined] {
  const [prompt, setPrompt] = useState<Prompt | undefined>(undefined);
  const module = useDialog(prompt !== undefined);
  return [
    setPrompt,
    module && prompt && (
      <module.RewindDialog {...source} prompt={prompt} onClose={() => setPrompt(undefined)} />
    ),
  ];
}
