import { Check, Keyboard, TimerOff, X } from "lucide-preact";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Decision, Item } from "../protocol";
import type { ThreadPages } from "../service/ThreadPages";
import { t } from "../wording";

const ICONS = { allow: Check, always: Check, deny: X, expired: TimerOff, keyboard: Keyboard };

export const isDenial = ({ answer }: Decision): boolean => answer === "deny" || answer === "expired";

/** By the item that each follows. */
export function useDecisions(pages: ThreadPages): Map<string, Decision[]> {
  const decisions = pages.decisions.value;
  return useMemo(() => {
    const byItem = new Map<string, Decision[]>();
    for (const each of decisions) byItem.set(each.item, [...(byItem.get(each.item) ?? []), each]);
    return byItem;
  }, [decisions]);
}

/** The decisions that follow an item. Each names the call that it was about, unless that call is the item itself. */
export function Decided({ decisions = [], after }: { decisions?: Decision[]; after?: Item }): JSX.Element {
  return (
    <>
      {decisions.map(({ id, at, tool, text, answer, message, device, option }) => {
        const Icon = ICONS[answer];
        const isAbove = after?.kind === "tool" && after.tool === tool;
        const verb =
          tool === "AskUserQuestion" && answer === "allow"
            ? t.decisions.answered
            : t.decisions.answers[answer];
        const parts = [
          !isAbove && `${t.thread.toolName(tool)} ${text}`,
          answer === "always" && option && t.decisions.quoted(option),
          device && t.decisions.from(device),
          t.common.moment(at),
          message && t.decisions.quoted(message),
        ];
        return (
          <p key={id} class={`decision between-items with-icon ${answer}`} title={option || undefined}>
            <Icon />
            <span class="wrapped">
              <strong>{verb}</strong> · {parts.filter(Boolean).join(" · ")}
            </span>
          </p>
        );
      })}
    </>
  );
}
