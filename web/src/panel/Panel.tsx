import "./panel.css";
import type { JSX } from "preact";
import { hostStatus, lazy } from "../design/onDemand";
import { Loading } from "../design/Placeholder";
import { TaskList } from "../items/TaskList";
import { can } from "../service/capabilities";
import { useRun } from "../service/context";
import { takesMessages } from "../service/standing";
import { t } from "../wording";
import { Commands } from "./Commands";
import { Gauges, shareUsed } from "./Gauges";
import { MoveButton } from "./MoveButton";
import { type Tab, TabCard } from "./TabCard";
import { Timers } from "./Timers";

const Resources = lazy(async () => (await import("./Resources")).Resources, Fetching);
const Rules = lazy(async () => (await import("./Rules")).Rules, Fetching);

function Fetching(): JSX.Element {
  return hostStatus.value === "online" ? <Loading /> : <p class="muted">{t.failures.offline("")}</p>;
}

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
  if (commands.length) {
    const content = <Commands onOutput={onOutput} />;
    work.push({ name: t.background.title, figure: running ? String(running) : "", content });
  }
  // A worker from before an upgrade tells of none.
  const timers = state.timers?.value ?? [];
  if (timers.length) {
    work.push({ name: t.timers.title, figure: String(timers.length), content: <Timers timers={timers} /> });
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
  if (can(run, "resources")) session.push({ name: t.resources.title, content: <Resources /> });
  if (can(run, "rules")) session.push({ name: t.rules.title, content: <Rules /> });
  return (
    <>
      <TabCard name="work" tabs={work} />
      {takesMessages(run) && <TabCard name="session" tabs={session} />}
      {takesMessages(run) && can(run, "move") && !run.sandbox && <MoveButton run={run} />}
    </>
  );
}
