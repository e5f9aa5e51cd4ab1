import { PanelRight } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { hasRoomForColumn } from "../browser/viewport";
import { IconButton } from "../design/buttons";
import { Dialog } from "../design/Dialog";
import { lazy } from "../design/onDemand";
import { CommandOutput } from "../panel/CommandOutput";
import { Panel } from "../panel/Panel";
import { can } from "../service/capabilities";
import { useRun } from "../service/context";
import { TerminalAndThread } from "../terminal/TerminalAndThread";
import { t } from "../wording";

const ChangesDialog = lazy(async () => (await import("../review/ChangesDialog")).ChangesDialog);

interface Props {
  /** Draws the bar, around the drawer's button if there is one. */
  bar(drawerButton: ComponentChildren): ComponentChildren;
  /** The same for what lies under everything. */
  foot(drawerButton: ComponentChildren): ComponentChildren;
  /** Whether it shares the screen with another run. */
  isHalf: boolean;
  children: ComponentChildren;
}

/** Lays the conversation out with its panel. */
export function Workspace({ bar, foot, isHalf, children }: Props): JSX.Element {
  const { state } = useRun();
  const [drawerOpen, setDrawerOpen] = useState(false);
  const [reviewing, setReviewing] = useState(false);
  const [reading, setReading] = useState("");
  const [run, commands] = [state.run.value, state.background.value];
  const showsTerminal = can(run, "screen") && !run.ending;
  const wide = hasRoomForColumn.value && !showsTerminal && !isHalf;
  const command = commands.find((each) => each.id === reading);
  const running = commands.filter((each) => each.status === "running").length;
  const panel = <Panel onOutput={setReading} onChanges={() => setReviewing(true)} />;

  function endReview(): void {
    setReviewing(false);
    setDrawerOpen(false);
  }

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
      <div class="workspace">
        {showsTerminal ? (
          <TerminalAndThread>{children}</TerminalAndThread>
        ) : (
          <div class="screen">{children}</div>
        )}
        {wide && (
          <section class="side stack" aria-label={t.panel.title}>
            {panel}
          </section>
        )}
      </div>
      {foot(!wide && drawerButton)}
      {drawerOpen && !wide && (
        <Dialog title={t.panel.title} shape="drawer" onClose={() => setDrawerOpen(false)}>
          {panel}
        </Dialog>
      )}
      {reviewing && <ChangesDialog onClose={endReview} />}
      {command && <CommandOutput command={command} onClose={() => setReading("")} />}
    </>
  );
}
