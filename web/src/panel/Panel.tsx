import "./panel.css";
import type { JSX } from "preact";
import { Fetching } from "../design/Fetching";
import { lazy, onDemand } from "../design/onDemand";
import { TaskList } from "../items/TaskList";
import { can } from "../service/capabilities";
import { useRun } from "../service/context";
import { takesMessages } from "../service/standing";
import { t } from "../wording";
import { Gauges, shareUsed } from "./Gauges";
import { MoveButton } from "./MoveButton";
import { type Tab, TabCard } from "./TabCard";

const useTimers = onDemand(async () => (await import("./Timers")).Timers);
const useCommands = onDemand(async () => (await import("./Commands")).Commands);
const Resources = lazy(async () => (await import("./Resources")).Resources, Fetching);
const Rules = lazy(async () => (await import("./Rules")).Rules, Fetching);

/** What goes on beside the conversation: a column on a wide screen, and a drawer otherwise. */
export function Panel({ onOutput }: { onOutput(command: string): void }): JSX.Element {
  const { state } = useRun();
  const [run, context] = [state.run.value, state.context.value];
  const [tasks, commands] = [state.tasks.value, state.background.value];
  const running = commands.filter((command) => command.status === "running").length;
  const work: Tab[] = [];
  if (tasks.length) {
    const done = tasks.filter((task) => task.status === "completed").length;
    work.push({
      name: t.tasks.title,
      figure: `${done}/${tasks.length}`,
      content: <TaskList tasks={tasks} />,
    });
  }
  // The Background and Timers tabs appear only once their code has loaded, so they open even if the service is then
  // away.
  const Commands = useCommands(commands.length > 0);
  if (Commands) {
    const content = <Commands onOutput={onOutput} />;
    work.push({ name: t.panel.commands, figure: running ? String(running) : "", content });
  }
  // A worker of an older version sends no timers.
  const timers = state.timers?.value ?? [];
  const Timers = useTimers(timers.length > 0);
  if (Timers) {
    work.push({ name: t.panel.timers, figure: String(timers.length), content: <Timers timers={timers} /> });
  }
  const session: Tab[] = [
    {
      name: t.context.title,
      figure: shareUsed(context),
      content: (
        <Gauges
          agent={run.agent}
          hasWorked={!can(run, "budget") && !can(run, "screen") && state.last_turn.value !== null}
          context={context}
          cost={state.cost.value}
          limits={state.rate_limits.value}
        />
      ),
    },
  ];
  if (can(run, "resources")) session.push({ name: t.panel.resources, content: <Resources /> });
  if (can(run, "rules")) session.push({ name: t.panel.rules, content: <Rules /> });
  return (
    <>
      <TabCard name="work" tabs={work} />
      {takesMessages(run) && <TabCard name="session" tabs={session} />}
      {takesMessages(run) && can(run, "move") && !run.sandbox && <MoveButton run={run} />}
    </>
  );
}
