import { Play } from "lucide-preact";
import type { JSX } from "preact";
import { Button } from "../design/buttons";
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
        <Button icon={Play} label={prompt} key={prompt} onClick={() => onPlay(prompt)} />
      ))}
    </div>
  );
}
