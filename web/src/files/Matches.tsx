/** Lists of paths that the search behind `@` has found. */

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { arrowKeys } from "../design/arrowKeys";
import { Refusal } from "../design/Callout";
import { Loading } from "../design/Placeholder";
import { useFoundFiles } from "../menus/useFoundFiles";
import type { FoundFiles } from "../protocol";
import type { Lookup } from "../service/useLookup";
import { t } from "../wording/filesPane";
import { folderName } from "../wording/format";
import { iconOf } from "./icons";
import { PathName } from "./PathName";

const NAMESAKES_OFFERED = 8;

export function Matches({
  of: lookup,
  onOpen,
}: {
  of: Lookup<FoundFiles>;
  onOpen(path: string): void;
}): JSX.Element {
  const { value: found, failure } = lookup;
  if (failure) return <Refusal of={{ failure }} />;
  if (!found || (found.stale && found.paths.length === 0)) return <Loading />;
  return (
    <>
      <PathList paths={found.paths} onOpen={onOpen} />
      {(found.more || found.paths.length === 0) && (
        <p class="note small muted" role="status">
          {found.more ? t.filesPane.moreMatches : t.filesPane.noMatch}
        </p>
      )}
    </>
  );
}

interface NamesakeProps {
  path: string;
  isAbsolute: boolean;
  onOpen(path: string): void;
}

/**
 * Offers the files that share a missing file's name, since agents often leave out folders. A single match opens at
 * once.
 */
export function Namesakes({ path, isAbsolute, onOpen }: NamesakeProps): JSX.Element | null {
  const name = folderName(path);
  const { value: found, current } = useFoundFiles(name || undefined);
  const alike = current ? (found?.paths ?? []).filter((each) => folderName(each) === name) : [];
  const ending = alike.filter((each) => each.endsWith(`/${path.replace(/^(\.\.?\/)+/, "")}`));
  const only = ending.length === 1 && !isAbsolute ? ending[0] : undefined;
  useEffect(() => {
    if (only) onOpen(only);
  }, [only]);
  const offered = (ending.length ? ending : alike)
    .filter((each) => each !== path)
    .slice(0, NAMESAKES_OFFERED);
  return offered.length > 0 && !only ? <PathList paths={offered} onOpen={onOpen} /> : null;
}

function PathList({ paths, onOpen }: { paths: string[]; onOpen(path: string): void }): JSX.Element {
  return (
    <ul class="file-rows plain-list" aria-label={t.filesPane.matches} ref={arrowKeys}>
      {paths.map((path) => {
        const Icon = iconOf(path);
        return (
          <li key={path}>
            <button type="button" class="file-row" title={path} onClick={() => onOpen(path)}>
              <Icon /> <PathName path={path} />
            </button>
          </li>
        );
      })}
    </ul>
  );
}
