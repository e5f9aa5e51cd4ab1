import { Ellipsis } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import { t } from "../wording";
import { IconButton } from "./buttons";

/** The controls for which a narrow bar has no room. */
export function MoreMenu({ label, children }: { label?: string; children: ComponentChildren }): JSX.Element {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);

  function place({ currentTarget }: { currentTarget: Element }): void {
    const { top, bottom, right } = currentTarget.getBoundingClientRect();
    const [above, below] =
      top > innerHeight / 2 ? ["auto", `${innerHeight - top}px`] : [`${bottom}px`, "auto"];
    menu.current?.style.setProperty("inset", `${above} ${innerWidth - right}px ${below} auto`);
  }

  return (
    <>
      <IconButton icon={Ellipsis} label={label ?? t.runs.more} popovertarget={id} onClick={place} />
      {/* biome-ignore lint/a11y: a click on any of its buttons, by pointer or by key, comes here */}
      <div
        id={id}
        ref={menu}
        popover="auto"
        class="more-menu card"
        onClick={() => menu.current?.hidePopover()}
      >
        {children}
      </div>
    </>
  );
}
