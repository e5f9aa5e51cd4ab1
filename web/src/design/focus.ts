/** A control that is removed or disabled drops the keyboard's focus. Here it is handed on. */

import { createContext, type RefObject } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";

const CARD = ".request";

/** The part of the page that shows one run. The focus is never handed from one pane to another. */
export const Pane = createContext<RefObject<ParentNode | null>>({ current: document });

/** Gives selectors, the best first. `fromCard` tells whether the focus was on a request's card. */
type Heir = (fromCard: boolean) => string[];

function give(element: HTMLElement): void {
  if (element.tabIndex < 0 && !element.hasAttribute("tabindex")) {
    element.tabIndex = -1;
    element.addEventListener("blur", () => element.removeAttribute("tabindex"), { once: true });
  }
  element.focus({ preventScroll: true });
}

/**
 * Hands the focus on when a control inside the selector `area` is removed or disabled. It goes to the control's card,
 * or the next card, or else `heir`. It never goes to a card's button, where a stray key would answer an unread
 * request.
 */
export function useFocusHeir(area: string, heir: Heir): void {
  const [pane, firstOf] = [useContext(Pane), useFirstOf()];
  useLayoutEffect(() => {
    let holder: HTMLElement | undefined;
    // The holder's card, and those after it.
    let cards: HTMLElement[] = [];
    const changes = new MutationObserver(() => {
      if (holder?.isConnected && !holder.matches(":disabled")) return;
      if (cards[0]?.isConnected) handOn();
      // After the frame, which is when effects run: what has just come may take the focus itself.
      else requestAnimationFrame(() => setTimeout(handOn));
    });

    function handOn(): void {
      const active = document.activeElement;
      if (!holder || (active !== document.body && !active?.matches(":disabled"))) return;
      const next = cards.find((card) => card.isConnected) ?? firstOf(...heir(cards.length > 0));
      if (next) give(next);
    }

    function forget(): void {
      holder = undefined;
      changes.disconnect();
    }

    function follow(target: EventTarget | null): void {
      // A dialog gives the focus back by itself, unless what it did has removed the control that opened it.
      if (target instanceof HTMLElement && target.closest("dialog")) return;
      forget();
      if (!(target instanceof HTMLElement) || !target.closest(area)) return;
      if (!pane.current?.contains(target)) return;
      const all = [...pane.current.querySelectorAll<HTMLElement>(CARD)];
      const own = all.findIndex((card) => card.contains(target));
      [holder, cards] = [target, own < 0 ? [] : all.slice(own)];
      changes.observe(document.body, { childList: true, subtree: true, attributeFilter: ["disabled"] });
    }

    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    follow(document.activeElement);
    addEventListener("focusin", ({ target }) => follow(target), options);
    // After a click elsewhere, as to select text, the person wants the focus on nothing, so it is not handed on.
    addEventListener("pointerdown", ({ target }) => holder?.contains(target as Node) || forget(), options);
    return () => {
      listening.abort();
      forget();
    };
  }, [area]);
}

/** Finds, in the component's own pane, the element of the first selector that has one. */
export function useFirstOf(): (...selectors: string[]) => HTMLElement | null | undefined {
  const pane = useContext(Pane);
  return (...selectors) =>
    selectors.map((each) => pane.current?.querySelector<HTMLElement>(each)).find(Boolean);
}
