import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { arrowKeys } from "../design/arrowKeys";
import { Button } from "../design/buttons";
import { Confirmation, type Proposal } from "../design/Confirmation";
import { projectName } from "../history/projectName";
import type { Registered } from "../protocol";
import { Awaiting } from "../screens/Awaiting";
import { Heading, Section } from "../screens/layout";
import { useService } from "../service/context";
import { usePolled } from "../service/useLookup";
import { t } from "../wording/history";
import { Tree } from "./Tree";

const describe = (ghost: Registered): string =>
  [projectName(ghost.cwd), t.active.pid(ghost.pid), ghost.title].filter(Boolean).join(" · ");

export function Maintenance(): JSX.Element {
  const { call } = useService();
  const census = usePolled({ type: "list_processes" });
  const registry = usePolled({ type: "list_registry" });
  const [proposal, setProposal] = useState<Proposal | undefined>(undefined);
  const ghosts = registry.value?.filter((entry) => entry.ghost);

  function removal(ghosts: Registered[]): Proposal {
    return {
      title: t.maintenance.cleanTitle(ghosts.length),
      verb: t.maintenance.clean,
      details: (
        <>
          <p class="target wrapped">{ghosts.map(describe).join("\n")}</p>
          <p class="muted">{t.maintenance.cleanWhy}</p>
        </>
      ),
      async work() {
        for (const { pid } of ghosts) await call({ type: "remove_ghost", pid });
      },
    };
  }

  function close(): void {
    setProposal(undefined);
    census.refresh();
    registry.refresh();
  }

  function trees(live: boolean, title: string, none: string): JSX.Element | undefined {
    const some = census.value?.filter((tree) => tree.live === live);
    return (
      some && (
        <Section title={title}>
          {some.length === 0 && <p class="sheet card muted">{none}</p>}
          {some.map((tree) => (
            <Tree key={tree.run} tree={tree} onPropose={setProposal} />
          ))}
        </Section>
      )
    );
  }

  return (
    <>
      <Heading title={t.places.maintenance} about={t.maintenance.about} />
      <Awaiting lookup={census} />
      {trees(true, t.maintenance.live, t.maintenance.noLive)}
      {trees(false, t.maintenance.leftovers, t.maintenance.noLeftovers)}
      {census.value && (
        <Section title={t.maintenance.ghosts}>
          <Awaiting lookup={registry} />
          {ghosts?.length === 0 && <p class="sheet card muted">{t.maintenance.noGhosts}</p>}
          {ghosts && ghosts.length > 0 && (
            <ul ref={arrowKeys} class="ghosts rows card plain-list">
              {ghosts.map((ghost) => (
                <li key={ghost.pid}>
                  <div>
                    <span class="ellipsis">{describe(ghost)}</span>
                  </div>
                  <Button
                    tone="quiet"
                    label={t.maintenance.clean}
                    onClick={() => setProposal(removal([ghost]))}
                  />
                </li>
              ))}
            </ul>
          )}
          {ghosts && ghosts.length > 1 && (
            <Button tone="more" label={t.maintenance.cleanAll} onClick={() => setProposal(removal(ghosts))} />
          )}
        </Section>
      )}
      {proposal && <Confirmation proposal={proposal} onClose={close} />}
    </>
  );
}
