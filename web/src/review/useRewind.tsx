import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { onDemand } from "../design/onDemand";
import type { Prompt, Run } from "../protocol";
import type { ThreadPages } from "../service/ThreadPages";

const useDialog = onDemand(() => import("./RewindDialog"));

export interface Source {
  session: string | null;
  cwd: string | null;
  pages: ThreadPages;
  /** Without a live one, there is nothing to rewind, and only a fork is offered. */
  run?: Run;
}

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
