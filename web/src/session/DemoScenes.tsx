import { Play } from "lucide-preact";
import type { JSX } from "preact";
import { useRun, useService } from "../service/context";

/** In the demo's project, those of its scenes that this session has not played. */
export function DemoScenes({ onPlay }: { onPlay(prompt: string): void }): JSX.Element | null {
  const { welcome } = useService();
  const { state, pages } = useRun();
  const demo = welcome.value?.demo;
  if (demo?.folder !== state.run.value.cwd) return null;
  const left = demo.prompts.filter((prompt) => !pages.thread.value.some((item) => item.text === prompt));
  return (
    <div class="scenes">
      {left.map((prompt) => (
        <button key={prompt} type="button" class="button" onClick={() => onPlay(prompt)}>
          <Play /> {prompt}
        </button>
      ))}
    </div>
  );
}
