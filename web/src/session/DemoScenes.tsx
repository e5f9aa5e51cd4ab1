import { Play } from "lucide-preact";
import type { JSX } from "preact";
import { welcome } from "../service/Connection";
import type { ThreadPages } from "../service/ThreadPages";

interface Props {
  cwd: string;
  pages: ThreadPages;
  onPlay(prompt: string): void;
}

/** In the demo's project, those of its scenes that this session has not played. */
export function DemoScenes({ cwd, pages, onPlay }: Props): JSX.Element | null {
  const demo = welcome.value?.demo;
  if (demo?.folder !== cwd) return null;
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
