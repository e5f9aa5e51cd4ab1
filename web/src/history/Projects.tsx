import { FolderOpen } from "lucide-preact";
import type { JSX } from "preact";
import { Link, placeAddress } from "../browser/routing";
import { useRemembered } from "../browser/visits";
import { Age } from "../design/Age";
import { arrowKeys } from "../design/arrowKeys";
import { Placeholder } from "../design/Placeholder";
import { useService } from "../service/context";
import { usePolled } from "../service/useLookup";
import { holdsAll } from "../wording/format";
import { t } from "../wording/history";
import { Awaiting, FilterField, Heading, projectName } from "./parts";

export function Projects(): JSX.Element {
  const { withTilde } = useService();
  const lookup = usePolled({ type: "list_projects" });
  const [filter, setFilter] = useRemembered("filter", "");
  const all = lookup.value?.projects ?? [];
  const shown = all.filter((project) => holdsAll(withTilde(project.cwd), filter));
  return (
    <>
      <Heading title={t.places.projects} about={t.projects.about}>
        {all.length > 1 && <FilterField label={t.projects.filter} value={filter} onInput={setFilter} />}
      </Heading>
      <Awaiting lookup={lookup} />
      {shown.length > 0 && (
        <ul ref={arrowKeys} class="rows card plain-list">
          {shown.map(({ cwd, exists, sessions, bytes, modified_at }) => (
            <li key={cwd}>
              <Link href={placeAddress("projects", { cwd })}>
                <span class="what">
                  <span class="ellipsis">
                    <strong>{projectName(cwd)}</strong>{" "}
                    {cwd && !exists && <span class="tag">{t.projects.gone}</span>}
                  </span>
                  <span class="ellipsis mono muted small" title={cwd}>
                    {withTilde(cwd)}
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
      {lookup.value && !lookup.value.progress && all.length === 0 && (
        <Placeholder icon={FolderOpen} title={t.projects.none}>
          <p>{t.projects.noneHow}</p>
        </Placeholder>
      )}
    </>
  );
}
