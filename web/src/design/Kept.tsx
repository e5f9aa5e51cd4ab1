import { type ComponentChildren, createPortal, type JSX } from "preact";
import { useCallback, useState } from "preact/hooks";

/** A part of the page that can leave the document and come back as it was. */
class Shelf {
  readonly element = document.createElement("div");
  // An element that leaves the document forgets how far it was scrolled.
  private readonly scrolls = new Map<Element, ScrollToOptions>();

  constructor() {
    this.element.className = "kept";
    const note = ({ target }: Event): unknown => this.scrolls.set(target as Element, {});
    this.element.addEventListener("scroll", note, { capture: true, passive: true });
  }

  putIn(slot: Element): void {
    slot.append(this.element);
    for (const dialog of this.element.querySelectorAll("dialog")) {
      dialog.removeAttribute("open");
      dialog.showModal();
      dialog.querySelector("h2")?.focus();
    }
    for (const [scroller, place] of this.scrolls) scroller.scrollTo(place);
  }

  takeOut(): void {
    for (const scroller of this.scrolls.keys()) {
      if (scroller.isConnected)
        this.scrolls.set(scroller, { top: scroller.scrollTop, left: scroller.scrollLeft });
      else this.scrolls.delete(scroller);
    }
    this.element.remove();
  }
}

/**
 * Its children keep their state while they are not shown. They are then out of the document, and not merely
 * hidden, so that nothing finds them: no id is doubled, and no search or screen reader meets them.
 */
export function Kept({ isShown, children }: { isShown: boolean; children: ComponentChildren }): JSX.Element {
  const [shelf] = useState(() => new Shelf());
  // A ref and not an effect, since the children must be in the document before their own effects measure them.
  const fill = useCallback(
    (slot: Element | null) => {
      if (slot) shelf.putIn(slot);
      return () => shelf.takeOut();
    },
    [shelf],
  );
  return (
    <>
      {isShown && <div class="kept" ref={fill} />}
      {createPortal(children, shelf.element)}
    </>
  );
}
