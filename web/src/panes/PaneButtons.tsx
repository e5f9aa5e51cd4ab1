import { X } from "lucide-preact";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { IconButton } from "../design/buttons";
import { useRun } from "../service/context";
import { t } from "../wording";
import { PANE_NAMES, PANES } from "./table";

/** A button for each pane. That of the open pane closes it. */
export function PaneButtons({ hasClose }: { hasClose: boolean }): JSX.Element {
  const { pane } = useRun();
  const group = useRef<HTMLFieldSetElement>(null);
  const open = pane.name.value;

  function close(): void {
    group.current?.querySelector<HTMLElement>("[aria-expanded=true]")?.focus();
    pane.close();
  }

  return (
    <fieldset class="pane-buttons" aria-label={t.panes.title} ref={group}>
      {PANE_NAMES.map((name) => {
        const { icon: Icon, Badge } = PANES[name];
        return (
          <button
            key={name}
            type="button"
            class="pane-button"
            aria-expanded={name === open}
            onClick={() => (name === open ? pane.close() : pane.show(name))}
          >
            <Icon /> {t.panes.names[name]} {Badge && <Badge />}
          </button>
        );
      })}
      {hasClose && <IconButton icon={X} label={t.panes.close} onClick={close} />}
    </fieldset>
  );
}
