import "./tabs.css";
import { Square } from "lucide-preact";
import type { JSX } from "preact";
import { Elapsed } from "../design/Age";
import { arrowKeys } from "../design/arrowKeys";
import { IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { Fold } from "../design/Fold";
import { PortLink } from "../design/PortLink";
import type { Background } from "../protocol";
import { can } from "../service/capabilities";
import { useNow, useRun, useService } from "../service/context";
import { useAction } from "../service/useAction";
import { stopwatch } from "../wording/format";
import { t } from "../wording/panelTabs";

const SILENCE_SECONDS = 15;

function tally(over: Background[]): string {
  const stopped = over.filter(({ status }) => status === "stopped").length;
  const finished = over.length - stopped;
  return [finished && t.background.finished(finished), stopped && t.background.stoppedCount(stopped)]
    .filter(Boolean)
    .join(", ");
}

export function Commands({ onOutput }: { onOutput(command: string): void }): JSX.Element {
  const { state } = useRun();
  const [run, commands] = [state.run.value, state.background.value];
  const { call } = useService();
  const stopping = useAction();
  const running = commands.filter((command) => command.status === "running");
  const finished = commands.filter((command) => command.status !== "running");
  finished.sort((a, b) => (b.ended_at ?? 0) - (a.ended_at ?? 0));
  const stop = (command: string, event: MouseEvent): unknown =>
    !isRepeatedClick(event) &&
    stopping.attempt(() => call({ type: "stop_command", run: run.run, command }), t.background.stop);

  const list = (some: Background[]): JSX.Element => (
    <ul ref={arrowKeys} class="commands plain-list">
      {some.map((command) => (
        <li key={command.id}>
          <button type="button" title={command.command} onClick={() => onOutput(command.id)}>
            <span class="ellipsis mono">{command.command}</span>
            <CommandState command={command} />
          </button>
          {command.ports.map((port) => (
            <PortLink key={port} port={port} />
          ))}
          {command.status === "running" && can(run, "stop_command") && (
            <IconButton
              icon={Square}
              label={t.background.stop}
              onClick={(event) => stop(command.id, event)}
            />
          )}
        </li>
      ))}
    </ul>
  );
  return (
    <>
      {running.length > 0 && list(running)}
      {finished.length > 0 && <Fold label={tally(finished)}>{list(finished)}</Fold>}
      <Refusal of={stopping} />
    </>
  );
}

export function CommandState({ command }: { command: Background }): JSX.Element {
  const now = useNow();
  const { status, exit_code: code, started_at, ended_at, deadline } = command;
  if (status !== "running") {
    const outcome =
      status === "stopped" ? t.background.stopped : code === null ? t.background.ended : t.output.exit(code);
    return (
      <span class="command-state">
        <span class={`status ${code === null ? "" : code ? "failed" : "ready"}`}>{outcome}</span>
        {ended_at && stopwatch(ended_at - started_at)}
      </span>
    );
  }
  const silence = now - command.wrote_at;
  return (
    <span class="command-state">
      <span class="status working">
        <Elapsed since={started_at} />
      </span>
      {silence >= SILENCE_SECONDS && <span class="silence">{t.background.silent(stopwatch(silence))}</span>}
      {deadline && <span title={t.background.deadlineHint}>{t.background.deadline(deadline - now)}</span>}
    </span>
  );
}
