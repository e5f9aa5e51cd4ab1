import { Ellipsis } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import { t } from "../wording";
import { IconButton } from "./buttons";

/** The controls for which a narrow bar has no room. */
export function MoreMenu({ children }: { children: ComponentChildren }): JSX.Element {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);

  function place({ currentTarget }: { currentTarget: Element }): void {
    const { bottom, right } = currentTarget.getBoundingClientRect();
    menu.current?.style.setProperty("inset", `${bottom}px ${innerWidth - right}px auto auto`);
  }

  return (
    <>
      <IconButton icon={Ellipsis} label={t.runs.more} popovertarget={id} onClick={place} />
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
