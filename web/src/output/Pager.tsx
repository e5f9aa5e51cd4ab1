import "./pager.css";
import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, Download, LoaderCircle } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { download } from "../browser/download";
import { isNearEnd } from "../browser/viewport";
import { IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Loading } from "../design/Placeholder";
import { PAGE_BYTES, type Reading } from "../service/Reading";
import { useAction } from "../service/useAction";
import { t } from "../wording";
import { Output } from "./Output";

const BOTTOM_PX = 10_000_000;

/** A long text, one part at a time, so that no size freezes the tab. */
export function Pager({ reading, fileName }: { reading: Reading; fileName: string }): JSX.Element {
  const shown = reading.shown.value;
  const saving = useAction();
  const box = useRef<HTMLPreElement>(null);

  useLayoutEffect(() => {
    // A dialog around it has no size until its own effect has run.
    queueMicrotask(() =>
      box.current?.scrollTo(0, reading.following ? box.current.scrollHeight : reading.scrollTop),
    );
  }, [shown, reading]);

  // A box that shrinks would hide the end, which is where an error is told.
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const observer = new ResizeObserver(() => reading.following && element.scrollTo(0, element.scrollHeight));
    observer.observe(element);
    return () => observer.disconnect();
  }, [reading, Boolean(shown)]);

  function noteScroll({ currentTarget: element }: { currentTarget: HTMLElement }): void {
    const nearEnd = isNearEnd(element);
    if (element.scrollTop < reading.scrollTop && !nearEnd) reading.following = false;
    else if (nearEnd && shown?.end === shown?.size) reading.following = true;
    reading.scrollTop = element.scrollTop;
  }

  function dismiss(): void {
    reading.failure.value = undefined;
  }

  const failure = <Refusal of={{ failure: reading.failure.value, dismiss }} />;
  if (!shown) return reading.failure.value ? failure : <Loading />;
  const { start, end, size } = shown;
  const last = Math.max(0, size - PAGE_BYTES);
  return (
    <div class="pager stack">
      <Output text={shown.text || t.output.none} box={box} onScroll={noteScroll} />
      <div class="actions">
        {end - start < size && (
          <>
            <IconButton icon={ChevronFirst} label={t.output.start} onClick={() => reading.go(0)} />
            <IconButton
              icon={ChevronLeft}
              label={t.output.previous}
              onClick={() => start > 0 && reading.go(Math.max(0, start - PAGE_BYTES), BOTTOM_PX)}
            />
            <input
              type="range"
              aria-label={t.output.position}
              aria-valuetext={t.output.place(end, size)}
              max={100}
              step={0.5}
              value={last ? Math.min(100, (100 * start) / last) : 0}
              onInput={(event) => reading.go(Math.round((event.currentTarget.valueAsNumber * last) / 100))}
            />
            <IconButton
              icon={ChevronRight}
              label={t.output.next}
              onClick={() => reading.go(end < size ? end : null)}
            />
            <IconButton icon={ChevronLast} label={t.output.end} onClick={() => reading.go(null)} />
          </>
        )}
        <span class="size muted">
          {end - start < size ? t.output.place(end, size) : t.common.bytes(size)}
        </span>
        <IconButton
          icon={saving.busy ? LoaderCircle : Download}
          label={t.output.save}
          disabled={saving.busy || size === 0}
          onClick={() => saving.attempt(() => download(fileName, reading.read), t.output.save)}
        />
      </div>
      {failure}
      <Refusal of={saving} />
    </div>
  );
}
