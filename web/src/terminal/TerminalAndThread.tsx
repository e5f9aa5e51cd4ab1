import "./terminal.css";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Fetching } from "../design/Fetching";
import { lazy } from "../design/onDemand";
import { Segments } from "../design/Segments";
import { useRun } from "../service/context";
import { t } from "../wording";
import { agentTerminal } from "./remotes";
import { summons } from "./summons";

const TerminalPane = lazy(async () => (await import("./TerminalPane")).TerminalPane, Fetching);

/** A terminal beside its thread and dock, which are the children. Where there is room for one only, the dock stays under either. */
export function TerminalAndThread({ children }: { children: ComponentChildren }): JSX.Element {
  const { id: run, state, isShown } = useRun();
  const [view, setView] = useState<"terminal" | "thread">("terminal");
  const remote = useMemo(() => agentTerminal(run), [run]);
  const [summoned, setSummoned] = useState(0);
  useLayoutEffect(() => {
    if (summons.value !== run) return;
    summons.value = undefined;
    setView("terminal");
    setSummoned((times) => times + 1);
  }, [summons.value, run]);
  return (
    <div class={`beside shows-${view}`}>
      <Segments<typeof view>
        label={t.terminal.view}
        segments={[
          { value: "terminal", name: t.terminal.name },
          { value: "thread", name: t.thread.label },
        ]}
        chosen={view}
        onPick={setView}
      />
      <section class="terminal-pane" aria-label={t.terminal.name}>
        {isShown.value && (
          <TerminalPane remote={remote} asking={state.requests.value.length > 0} summoned={summoned} />
        )}
      </section>
      <div class="screen">{children}</div>
    </div>
  );
}
