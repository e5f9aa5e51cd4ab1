import { ChevronDown, ChevronRight, File, Folder } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { isSendKey } from "../browser/keys";
import { whyUnread } from "../design/sentenceOf";
import { useRun, useService } from "../service/context";
import { t } from "../wording";
import { parentOf, type TreeRow, treeRows } from "./fileTree";
import { isChoosing, lineId, type Menu, MenuFrame, MenuLine, moved } from "./Menu";
import { useEarlyKey } from "./useEarlyKey";
import { useFoundFiles } from "./useFoundFiles";

/** What the person has done to the tree of one query. */
interface Browsing {
  query?: string;
  selected?: string;
  opened: Map<string, boolean>;
  /** The content of the folders that they opened. */
  listed: string[];
  cut?: boolean;
}

const UNTOUCHED: Browsing = { opened: new Map(), listed: [] };

export function useFileMenu(
  query: string | undefined,
  choose: (path: string) => void,
  send: () => void,
): Menu | undefined {
  const { call } = useService();
  const run = useRun().id;
  const [kept, setKept] = useState(UNTOUCHED);
  const { value: found, failure, current } = useFoundFiles(query);
  useEffect(() => setKept((last) => (last.query === query ? last : UNTOUCHED)), [query]);
  // Until the answer comes, the selected line belongs to the previous query, so it must not be chosen.
  const isAwaited = !current || (found?.stale === true && found.paths.length === 0);
  const hold = useEarlyKey(query, isAwaited, (event) => obey(event) || (isSendKey(event) && send()));
  if (query === undefined) return undefined;

  const browsing = kept.query === query ? kept : UNTOUCHED;
  const rows = treeRows([...(found?.paths ?? []), ...browsing.listed], browsing.opened);
  const isListing = query === "" || found?.paths.every((path) => parentOf(path) === query);
  const best = isListing ? rows.find((row) => parentOf(row.path) === query)?.path : found?.paths[0];
  const index = rows.findIndex((row) => row.path === (browsing.selected ?? best));
  const selected = rows[index];

  const change = (how: (last: Browsing) => Partial<Browsing>): void =>
    setKept((last) => {
      const base = last.query === query ? last : UNTOUCHED;
      return { ...base, ...how(base), query };
    });
  const select = (path: string): void => change(() => ({ selected: path }));

  function toggle({ path, open }: TreeRow): void {
    change((last) => ({ selected: path, opened: new Map(last.opened).set(path, !open) }));
    if (open || found?.paths.some((each) => each !== path && each.startsWith(path))) return;
    call({ type: "find_files", run, query: path }).then(
      ({ paths, more }) => change((last) => ({ listed: [...last.listed, ...paths], cut: last.cut || more })),
      () => change((last) => ({ opened: new Map(last.opened).set(path, false) })),
    );
  }

  function obey(event: KeyboardEvent): boolean {
    if (isChoosing(event) && isAwaited) {
      hold(event);
      return true;
    }
    if (!selected) return false;
    const next = moved(rows, index, event.key);
    if (next) select(next.path);
    else if (isChoosing(event)) choose(selected.path);
    else if (event.key === (selected.open ? "ArrowLeft" : "ArrowRight") && selected.open !== undefined)
      toggle(selected);
    else if (event.key === "ArrowLeft" && selected.depth > 0) select(parentOf(selected.path));
    else return false;
    return true;
  }

  function note(): string {
    if (failure) return whyUnread(failure);
    if (!found || (found.stale && !rows.length)) return t.common.loading;
    return !rows.length ? t.menus.noFile : found.more || browsing.cut ? t.menus.moreFiles : "";
  }

  const view = (
    <MenuFrame role="tree" label={t.menus.files} selection={selected?.path} note={note()}>
      {rows.map((row, place) => (
        <MenuLine
          key={row.path}
          index={place}
          role="treeitem"
          aria-level={row.depth + 1}
          aria-expanded={row.open}
          aria-selected={row === selected}
          title={row.path}
          style={{ "--depth": row.depth }}
          onClick={(event) =>
            row.open !== undefined && (event.target as Element).closest(".twist")
              ? toggle(row)
              : choose(row.path)
          }
        >
          <span class="twist">
            {row.open !== undefined && (row.open ? <ChevronDown /> : <ChevronRight />)}
          </span>
          {row.open === undefined ? <File /> : <Folder />}
          <span class="ellipsis">{row.name}</span>
        </MenuLine>
      ))}
    </MenuFrame>
  );
  return { view, active: lineId(index), obey };
}
