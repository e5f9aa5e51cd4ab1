import type { JSX } from "preact";
import { Loading } from "../design/Placeholder";
import { useTitle } from "../design/useTitle";
import { Inbox } from "../inbox/Inbox";
import { OpenForm } from "../opening/OpenForm";
import { useService } from "../service/context";
import { t } from "../wording";
import { RunRows } from "./RunRows";

const ENDED_SHOWN = 5;

export function Home({ folder }: { folder: string | null }): JSX.Element {
  const { welcome, runList, withTilde } = useService();
  useTitle();
  const list = runList.value;
  const service = welcome.value;
  // A resumed session is listed once, as its latest run.
  const all = list ? [...list.runs, ...list.ended] : [];
  const ended = (list?.ended ?? []).filter((run) =>
    run.session ? all.find((other) => other.session === run.session) === run : run.state === "failed",
  );
  return (
    <>
      <h1 class="for-screen-readers">{t.name}</h1>
      {list && service ? (
        <>
          <Inbox />
          {list.runs.length > 0 && (
            <section>
              <h2>
                {t.home.live} <span class="muted">{t.home.places(list.runs.length, service.max_runs)}</span>
              </h2>
              <RunRows runs={list.runs} />
            </section>
          )}
          <section>
            <h2>{t.home.newRun}</h2>
            <OpenForm initialFolder={withTilde(folder ?? service.demo?.folder ?? "")} />
          </section>
          {ended.length > 0 && (
            <section>
              <h2>{t.home.ended}</h2>
              <RunRows runs={ended.slice(0, ENDED_SHOWN)} />
            </section>
          )}
        </>
      ) : (
        <Loading />
      )}
    </>
  );
}
