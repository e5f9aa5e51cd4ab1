import "./panes.css";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Callout } from "../design/Callout";
import { useHub, useRun, useService } from "../service/context";
import type { PaneName } from "../service/OpenPane";
import { t } from "../wording";
import { Divider, paneShare } from "./Divider";
import { PaneButtons } from "./PaneButtons";
import { PANE_NAMES, PANES, type Row } from "./table";

/**
 * With no pane open, the buttons top the right `column`, or lie in a `strip` above the thread.
 * An open pane is `docked` beside the thread, or lies over it as a `cover`.
 */
export type Layout = "column" | "strip" | "docked" | "cover";

interface Props {
  layout: Layout;
  /** The right column. */
  side: ComponentChildren;
  /** The conversation. */
  children: ComponentChildren;
}

export function PaneFrame({ layout, side, children }: Props): JSX.Element {
  const open = useRun().pane.name.value;
  // A pane stays drawn once it has been opened, so that a shell or a preview is found as it was left.
  const [visited] = useState(() => new Set<PaneName>());
  if (open) visited.add(open);
  return (
    <div class={`workspace with-${layout}`} style={{ "--pane-share": `${paneShare.value}%` }}>
      <div class="conversation" inert={layout === "cover"}>
        {children}
      </div>
      {layout === "docked" && <Divider />}
      <PaneButtons hasClose={Boolean(open)} />
      {PANE_NAMES.filter((name) => visited.has(name)).map((name) => (
        <Region key={name} name={name} />
      ))}
      {layout === "column" && side}
    </div>
  );
}

function Region<Name extends PaneName>({ name }: { name: Name }): JSX.Element {
  const { pane, isShown } = useRun();
  const { Content, feature }: Row<Name> = PANES[name];
  const machine = useHub().machineNamed(useService().machine);
  const isOpen = pane.name.value === name;
  return (
    <section class="pane-body" aria-label={t.panes.names[name]} hidden={!isOpen}>
      {machine?.lacks.includes(feature) ? (
        <div class="pane-notices">
          <Callout tone="warning">{t.failures.too_old(machine.name)}</Callout>
        </div>
      ) : (
        <Content target={pane.targets.value[name]} isShown={isOpen && isShown.value} />
      )}
    </section>
  );
}
