import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from "lucide-preact";
import type { JSX } from "preact";
import { IconButton } from "../design/buttons";
import type { TextPage } from "../protocol";
import { t } from "../wording/filesPane";
import type { Wanted } from "./useFile";

// Past the end of any file, so that the last page follows a log as it grows.
const THE_END = Number.MAX_SAFE_INTEGER;

/** The buttons and the slider that page through a file too long to load whole. */
export function PageTurner({
  page,
  onGo,
}: {
  page: TextPage;
  onGo(place: Omit<Wanted, "path">): void;
}): JSX.Element {
  const { start, end, size } = page;
  const words = t.output;

  function goToLine({ key, currentTarget }: KeyboardEvent & { currentTarget: HTMLInputElement }): void {
    const line = Number(currentTarget.value.replace(/[\s,]/g, ""));
    if (key === "Enter" && Number.isSafeInteger(line) && line > 0) onGo({ line });
  }

  return (
    <div class="page-turner">
      <IconButton icon={ChevronFirst} label={words.start} onClick={() => onGo({})} />
      <IconButton
        icon={ChevronLeft}
        label={words.previous}
        onClick={() => start > 0 && onGo({ offset: start, backwards: true })}
      />
      <input
        type="range"
        aria-label={words.position}
        aria-valuetext={words.place(end, size)}
        max={100}
        step={0.1}
        value={end === size ? 100 : (100 * start) / size}
        onChange={({ currentTarget }) =>
          onGo({ offset: Math.round((currentTarget.valueAsNumber * size) / 100) })
        }
      />
      <IconButton
        icon={ChevronRight}
        label={words.next}
        onClick={() => end < size && onGo({ offset: end })}
      />
      <IconButton
        icon={ChevronLast}
        label={words.end}
        onClick={() => onGo({ offset: THE_END, backwards: true })}
      />
      <span class="small muted">{words.place(end, size)}</span>
      <input
        class="field"
        inputMode="numeric"
        enterkeyhint="go"
        aria-label={t.filesPane.goToLine}
        placeholder={t.filesPane.line}
        onKeyDown={goToLine}
      />
    </div>
  );
}
