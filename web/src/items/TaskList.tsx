import { Circle, CircleCheck, CircleDot } from "lucide-preact";
import type { JSX } from "preact";
import type { Task } from "../protocol";
import { t } from "../wording";

export function TaskList({ tasks }: { tasks: Task[] }): JSX.Element {
  return (
    <ol class="tasks plain-list">
      {tasks.map(({ id, subject, status, active_form }) => {
        const [done, active] = [status === "completed", status === "in_progress"];
        return (
          <li key={id} class={`with-icon ${done ? "done" : active ? "active" : ""}`}>
            {done ? <CircleCheck /> : active ? <CircleDot /> : <Circle />}
            <span class="wrapped">{(active && active_form) || subject}</span>
            <span class="for-screen-readers">{t.tasks.status(status)}</span>
          </li>
        );
      })}
    </ol>
  );
}
