import { PanelRight } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { hasRoomForColumn } from "../browser/viewport";
import { IconButton } from "../design/buttons";
import { Dialog } from "../design/Dialog";
import { lazy } from "../design/onDemand";
import { Panel } from "../panel/Panel";
import { type Layout, PaneFrame } from "../panes/PaneFrame";
import { can } from "../service/capabilities";
import { useRun } from "../service/context";
import { TerminalAndThread } from "../terminal/TerminalAndThread";
import { t } from "../wording";

const CommandOutput = lazy(async () => (await import("../panel/CommandOutput")).CommandOutput);

interface Props {
  /** Draws the bar, around the drawer's button if there is one. */
  bar(drawerButton: ComponentChildren): ComponentChildren;
  /** Draws the run's foot, which can hold the drawer's button instead. */
  foot(drawerButton: ComponentChildren): ComponentChildren;
  /** Whether it shares the screen with another run. */
  isHalf: boolean;
  children: ComponentChildren;
}

function layoutOf(hasRoom: boolean, hasPane: boolean, showsTerminal: boolean): Layout {
  if (hasPane) return hasRoom ? "docked" : "cover";
  return hasRoom && !showsTerminal ? "column" : "strip";
}

/** Lays the conversation out with its panel and its panes. */
export function Workspace({ bar, foot, isHalf, children }: Props): JSX.Element {
  const { state, pane } = useRun();
  const [drawerOpen, setDrawerOpen] = useState(false);
  const [reading, setReading] = useState("");
  const [run, commands] = [state.run.value, state.background.value];
  const showsTerminal = can(run, "screen") && !run.ending;
  const layout = layoutOf(hasRoomForColumn.value && !isHalf, Boolean(pane.name.value), showsTerminal);
  const wide = layout === "column";
  const command = commands.find((each) => each.id === reading);
  const running = commands.filter((each) => each.status === "running").length;
  const panel = <Panel onOutput={setReading} />;

  const drawerButton = (
    <IconButton
      icon={PanelRight}
      label={t.panel.title}
      hint={t.panel.hint}
      count={running}
      onClick={() => setDrawerOpen(true)}
    />
  );
  return (
    <>
      {bar(!wide && drawerButton)}
      <PaneFrame
        layout={layout}
        side={
          <section class="side stack" aria-label={t.panel.title}>
            {panel}
          </section>
        }
      >
        {showsTerminal ? (
          <TerminalAndThread>{children}</TerminalAndThread>
        ) : (
          <div class="screen">{children}</div>
        )}
      </PaneFrame>
      {foot(!wide && drawerButton)}
      {drawerOpen && !wide && (
        <Dialog title={t.panel.title} shape="drawer" onClose={() => setDrawerOpen(false)}>
          {panel}
        </Dialog>
      )}
      {command && <CommandOutput command={command} onClose={() => setReading("")} />}
    </>
  );
}
