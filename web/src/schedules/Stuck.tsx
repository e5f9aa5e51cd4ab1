import type { JSX } from "preact";
import { useService } from "../service/context";
import { t } from "../wording/schedules";
import { Rows } from "./Rows";

/** For the inbox: the schedules that have paused by themselves. */
export function Stuck(): JSX.Element {
  const stuck = useService().schedules.stuck.value;
  const title = t.schedules.stuck(stuck.length);
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <div class="stack">
        <Rows group="stuck" schedules={stuck} />
      </div>
    </section>
  );
}
