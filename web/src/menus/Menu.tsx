import "./menus.css";
import type { ComponentChildren, ComponentProps, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** A list above the message box. The focus stays in the box, which passes its keys on. */
export interface Menu {
  view: JSX.Element;
  /** The id of the selected line. */
  active: string | undefined;
  /** Whether the key was the menu's. */
  obey(event: KeyboardEvent): boolean;
}

export const MENU_ID = "menu";

export const lineId = (index: number): string | undefined => (index < 0 ? undefined : `${MENU_ID}-${index}`);

/** Where an arrow key takes the selection, if it is one. */
export function moved<Line>(lines: Line[], index: number, key: string): Line | undefined {
  const step = key === "ArrowDown" ? 1 : key === "ArrowUp" ? -1 : 0;
  return step ? lines.at((index + step) % lines.length) : undefined;
}

export function isChoosing(event: KeyboardEvent): boolean {
  return (event.key === "Enter" || event.key === "Tab") && !event.shiftKey;
}

interface Props {
  role: "tree" | "listbox";
  label: string;
  /** Changes with the selection, which is then brought into view. */
  selection: unknown;
  note: string;
  children: ComponentChildren[];
}

export function MenuFrame({ role, label, selection, note, children }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    frame.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [selection, children.length]);
  const list = { id: MENU_ID, role, "aria-label": label, tabIndex: 0 };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: this only keeps a click from taking the focus
    <div ref={frame} class="menu card" onMouseDown={(event) => event.preventDefault()}>
      {children.length > 0 && <div {...list}>{children}</div>}
      <p class="muted" role="status">
        {note}
      </p>
    </div>
  );
}

/** A line of a menu: an option, unless it is given another role. */
export function MenuLine({ index, ...props }: { index: number } & ComponentProps<"div">): JSX.Element {
  // biome-ignore lint/a11y/useFocusableInteractive: the focus stays in the text box, which passes its keys on
  return <div id={lineId(index)} role="option" {...props} />;
}
