import { ChevronRight, Ellipsis } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Refusal } from "../design/Callout";
import { Loading } from "../design/Placeholder";
import { useRun } from "../service/context";
import { useLastRead } from "../service/useLookup";
import { t } from "../wording/filesPane";
import { iconOf } from "./icons";
import { moveInTree } from "./treeKeys";

const FIRST_ENTRIES = 500;
const MOST_ENTRIES = 5000;

interface Props {
  /** The paths of the folders that are open, each with its slash. */
  opened: string[];
  /** The path to mark, and to bring into view. */
  chosen: string | undefined;
  pulse: number;
  onPress(path: string): void;
}

/** Each folder is listed when it opens, and nothing below it is read. */
export function Tree(props: Props): JSX.Element {
  /** The tree is one Tab stop, which hands the focus to the row that is marked. */
  function enter({
    target,
    currentTarget: tree,
    relatedTarget,
  }: FocusEvent & { currentTarget: HTMLElement }): void {
    if (target !== tree || tree.contains(relatedTarget as Node) || !tree.matches(":focus-visible")) return;
    (tree.querySelector<HTMLElement>("[aria-selected=true]") ?? tree.querySelector("button"))?.focus();
  }

  const [holdsFocus, setHoldsFocus] = useState(false);
  return (
    <div
      class="file-rows"
      role="tree"
      aria-label={t.filesPane.tree}
      tabIndex={holdsFocus ? -1 : 0}
      onFocus={enter}
      onFocusIn={() => setHoldsFocus(true)}
      onFocusOut={() => setHoldsFocus(false)}
      onKeyDown={moveInTree}
    >
      <Folder {...props} folder="" level={1} />
    </div>
  );
}

function Folder({ folder, level, ...tree }: Props & { folder: string; level: number }): JSX.Element | null {
  const { opened, chosen, pulse, onPress } = tree;
  const [limit, setLimit] = useState(FIRST_ENTRIES);
  const { value, failure } = useLastRead(
    { type: "list_directory", run: useRun().id, path: folder, limit },
    pulse,
  );
  // Preact skips an element that it knows, so a look that finds nothing new redraws no row.
  const listed = value?.names.join("\0");
  const rows = useMemo(
    () =>
      (value?.names ?? []).map((name) => {
        const path = folder + name;
        const isOpen = name.endsWith("/") ? opened.includes(path) : undefined;
        const props = { name, level, isOpen, isChosen: path === chosen, onPress: () => onPress(path) };
        return { path, isOpen, row: <Row key={path} {...props} /> };
      }),
    [listed, folder, level, opened, chosen, onPress],
  );
  const indent = { "--level": level };
  if (!value && failure) return <Refusal of={{ failure }} />;
  if (!value) return level === 1 ? <Loading /> : null;
  const canShowMore = value.more && limit < MOST_ENTRIES;
  return (
    <>
      {rows.flatMap(({ path, isOpen, row }) =>
        isOpen ? [row, <Folder key={`${path}\0`} {...tree} folder={path} level={level + 1} />] : row,
      )}
      {(value.more || rows.length === 0) && (
        <button
          type="button"
          role="treeitem"
          class="file-row muted"
          style={indent}
          tabIndex={-1}
          aria-level={level}
          aria-disabled={!canShowMore}
          onClick={() => canShowMore && setLimit(Math.min(limit + FIRST_ENTRIES, MOST_ENTRIES))}
        >
          <Ellipsis />
          <span class="ellipsis">
            {t.filesPane[canShowMore ? "showMore" : value.more ? "tooMany" : "emptyFolder"]}
          </span>
        </button>
      )}
    </>
  );
}

interface RowProps {
  name: string;
  level: number;
  /** Undefined for a file. */
  isOpen: boolean | undefined;
  isChosen: boolean;
  onPress(): void;
}

function Row({ name, level, isOpen, isChosen, onPress }: RowProps): JSX.Element {
  const row = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (isChosen) row.current?.scrollIntoView({ block: "nearest" });
  }, [isChosen]);
  const Icon = isOpen === undefined ? iconOf(name) : ChevronRight;
  const shown = name.replace(/\/$/, "");
  return (
    <button
      type="button"
      role="treeitem"
      class="file-row"
      ref={row}
      style={{ "--level": level }}
      tabIndex={-1}
      title={shown}
      aria-level={level}
      aria-expanded={isOpen}
      aria-selected={isChosen}
      onClick={onPress}
    >
      <Icon /> <span class="ellipsis">{shown}</span>
    </button>
  );
}
