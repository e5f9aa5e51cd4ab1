import { useRef } from "preact/hooks";
import { isComposing } from "../browser/keys";
import { useRun } from "../service/context";
import { asTyped } from "../service/shellOutput";

const STEPS: Record<string, number> = { ArrowUp: 1, ArrowDown: -1 };

/** ↑ in an empty box brings back the last prompt. Until that is changed, ↑ and ↓ go through the others. */
export function useRecall(): (event: KeyboardEvent) => boolean {
  const { pages, outbox } = useRun();
  const shown = useRef<string | undefined>(undefined);

  return (event) => {
    const [step, text, box] = [STEPS[event.key], outbox.draft.peek(), event.currentTarget];
    const isModified = event.shiftKey || event.altKey || event.ctrlKey || event.metaKey;
    if (!step || isModified || isComposing(event) || !(box instanceof HTMLTextAreaElement)) return false;
    // Within a prompt of several lines, the arrows first move the caret.
    const ahead = step > 0 ? text.slice(0, box.selectionStart) : text.slice(box.selectionEnd);
    if (text && (text !== shown.current || ahead.includes("\n"))) return false;
    const sent = pages.thread.peek().filter(({ kind }) => kind === "prompt" || kind === "command");
    const earlier = [...new Set(["", ...sent.map((item) => asTyped(item.text)).reverse()])];
    const next = earlier[earlier.indexOf(text) + step];
    if (next === undefined) return false;
    shown.current = next;
    outbox.setDraft(next);
    return true;
  };
}
