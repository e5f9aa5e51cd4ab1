import { FolderOpen } from "lucide-preact";
import type { JSX } from "preact";
import { Link } from "../browser/routing";
import { useRemembered } from "../browser/visits";
import { Age } from "../design/Age";
import { arrowKeys } from "../design/arrowKeys";
import { MachineTag } from "../design/MachineTag";
import { Placeholder } from "../design/Placeholder";
import { Awaiting } from "../screens/Awaiting";
import { FilterField, Heading } from "../screens/layout";
import { figure, having, listOf, text, time } from "../screens/shapes";
import { useEverywhere } from "../screens/useEverywhere";
import { usePolled } from "../service/useLookup";
import { holdsAll } from "../wording/format";
import { t } from "../wording/history";
import { projectName } from "./projectName";

const PROJECTS = having({
  projects: listOf(having({ cwd: text, sessions: figure, bytes: figure, modified_at: time })),
});

export function Projects(): JSX.Element {
  const { own, answers, isShared, busy, others } = useEverywhere(
    () => usePolled({ type: "list_projects" }),
    PROJECTS,
  );
  const [filter, setFilter] = useRemembered("filter", "");
  const all = answers.flatMap(({ service, value }) => value.projects.map((each) => ({ ...each, service })));
  if (isShared) all.sort((a, b) => b.modified_at - a.modified_at);
  const shown = all.filter(({ service, cwd }) =>
    holdsAll(`${service.withTilde(cwd)} ${service.machine ?? ""}`, filter),
  );
  return (
    <>
      <Heading title={t.places.projects} about={t.projects.about}>
        {all.length > 1 && <FilterField label={t.projects.filter} value={filter} onInput={setFilter} />}
      </Heading>
      <Awaiting lookup={own} />
      {others}
      {shown.length > 0 && (
        <ul ref={arrowKeys} class="rows card plain-list">
          {shown.map(({ service, cwd, exists, sessions, bytes, modified_at }) => (
            <li key={`${service.machine} ${cwd}`}>
              <Link href={service.placeAddress("projects", { cwd })}>
                <span class="what">
                  <span class="ellipsis">
                    <strong>{projectName(cwd)}</strong>{" "}
                    {cwd && !exists && <span class="tag">{t.projects.gone}</span>}
                  </span>
                  <span class="whereabouts muted small" title={cwd}>
                    <MachineTag name={service.machine} after=" " />
                    <span class="ellipsis mono">{service.withTilde(cwd)}</span>
                  </span>
                </span>
                <span class="how">
                  <span class="aside muted">{t.projects.summary(sessions, bytes)}</span>
                  <Age since={modified_at} />
                </span>
              </Link>
            </li>
          ))}
        </ul>
      )}
      {all.length > 0 && shown.length === 0 && <p class="muted">{t.projects.noMatch}</p>}
      {own.value && !own.value.progress && !busy && all.length === 0 && (
        <Placeholder icon={FolderOpen} title={t.projects.none}>
          <p>{t.projects.noneHow}</p>
        </Placeholder>
      )}
    </>
  );
}
