import type { ComponentProps } from "preact";
import { useRef, useState } from "preact/hooks";
import { hasTouchKeyboard } from "../../browser/viewport";
import type { Range, Side } from "./rows";

const KEY_STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

interface Picking {
  /** The lines that a drag, or Shift and the arrows, have covered so far. */
  picked: Range | undefined;
  /** For the element around the lines. */
  listeners: ComponentProps<"div">;
}

function lineAt(target: EventTarget | null): Range | undefined {
  const { side, number } = (target as Element).closest<HTMLElement>("[data-number]")?.dataset ?? {};
  return side ? { side: side as Side, first: Number(number), last: Number(number) } : undefined;
}

/** The lines from one range to another. A range lies on one side, so across sides it is the second. */
export function joined(from: Range, to: Range): Range {
  if (from.side !== to.side) return to;
  return { side: to.side, first: Math.min(from.first, to.first), last: Math.max(from.last, to.last) };
}

/** Picks lines by a click, a drag over their numbers, or the keyboard. */
export function usePicking(onPick: (range: Range, extending: "shift" | "tap" | undefined) => void): Picking {
  const [picked, setPicked] = useState<Range | undefined>(undefined);
  const origin = useRef<Range | undefined>(undefined);

  function reach(line: Range | undefined): void {
    if (origin.current && origin.current.side === line?.side) setPicked(joined(origin.current, line));
  }

  function forget(): void {
    origin.current = undefined;
    setPicked(undefined);
  }

  function onClick(event: MouseEvent): void {
    const isOnNumber = (event.target as Element).matches(".number");
    const range = picked ?? lineAt(event.target);
    forget();
    if (range && (picked || isOnNumber || event.shiftKey || getSelection()?.type !== "Range"))
      onPick(range, event.shiftKey ? "shift" : hasTouchKeyboard() ? "tap" : undefined);
  }

  function onPointerDown({ target, pointerType }: PointerEvent): void {
    forget();
    if (pointerType === "mouse" && (target as Element).matches(".number")) origin.current = lineAt(target);
  }

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const [here, step] = [lineAt(event.target), KEY_STEPS[event.key]];
    if (!here || !step) return;
    event.preventDefault();
    const numbers = [...event.currentTarget.querySelectorAll<HTMLElement>(".number")];
    const next = numbers[numbers.indexOf(event.target as HTMLElement) + step];
    next?.focus();
    if (event.shiftKey && next) {
      origin.current ??= here;
      reach(lineAt(next));
    } else forget();
  }

  const onPointerOver = ({ target, buttons }: PointerEvent): void => void (buttons && reach(lineAt(target)));
  return { picked, listeners: { onClick, onPointerDown, onPointerOver, onPointerLeave: forget, onKeyDown } };
}
