import { ChevronRight, Equal } from "lucide-preact";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { LineCounts } from "../design/LineCounts";
import { FileBody, HEADING_PX, likelyHeight } from "../review/ChangedFile";
import { FilePath } from "../review/FileName";
import { Windowed } from "../review/Windowed";
import { withHiddenShown } from "../text/Visible";
import { t } from "../wording/groups";
import { type Column, type FileRow, fileRows, firstAlike, InColumn } from "./columns";

const CELL_HEADING_PX = 28;

/** Each file that any run has changed, with what each did to it. */
export function FileRows({ columns, wanted }: { columns: Column[]; wanted?: { key: string } }): JSX.Element {
  const lists = columns.map(({ compared }) => compared?.files);
  const rows = useMemo(() => fileRows(lists.map((files) => files ?? [])), [lists.length, ...lists]);
  // Held here, since a row that scrolls out of the window is no longer drawn.
  const [folded, setFolded] = useState<string[]>([]);
  const estimate = ({ key, changes }: FileRow): number =>
    HEADING_PX +
    (folded.includes(key)
      ? 0
      : CELL_HEADING_PX + Math.max(...changes.map((each) => (each ? likelyHeight(each) : 0))));
  const toggle = (key: string): void =>
    setFolded(folded.includes(key) ? folded.filter((each) => each !== key) : [...folded, key]);
  return (
    <Windowed items={rows} estimate={estimate} wanted={wanted}>
      {(row) => (
        <Row {...{ row, columns }} isOpen={!folded.includes(row.key)} onToggle={() => toggle(row.key)} />
      )}
    </Windowed>
  );
}

interface RowProps {
  row: FileRow;
  columns: Column[];
  isOpen: boolean;
  onToggle(): void;
}

function Row({ row, columns, isOpen, onToggle }: RowProps): JSX.Element {
  const words = t.comparing;
  const isSameInAll = row.changes.every((_, column) => firstAlike(row, column) === 0);
  const changers = row.changes.filter(Boolean).length;
  return (
    <fieldset class="changed-file" aria-label={row.key}>
      <div class="heading">
        <button type="button" class="name" aria-expanded={isOpen} onClick={onToggle}>
          <ChevronRight class="muted" />
          <FilePath path={row.key} />{" "}
          {columns.length > 1 && (isSameInAll || changers < columns.length) && (
            <span class="tag">
              {isSameInAll ? words.sameInAll : words.changedBy(changers, columns.length)}
            </span>
          )}
        </button>
      </div>
      {isOpen && (
        <div class="side-by-side">
          {columns.map((column, index) => (
            <Cell key={column.run} {...{ row, columns, column, index }} />
          ))}
        </div>
      )}
    </fieldset>
  );
}

interface CellProps extends Pick<RowProps, "row" | "columns"> {
  column: Column;
  index: number;
}

function Cell({ row, columns, column, index }: CellProps): JSX.Element {
  const [change, words] = [row.changes[index], t.comparing];
  const { name, compared } = column;
  const alike = firstAlike(row, index);
  return (
    <fieldset class="compared-cell" aria-label={words.of(row.key, name)} data-series={index}>
      <p class="whose flex-row">
        <strong class="ellipsis">{name}</strong>
        {!change && compared && <span class="muted">{words.unchanged}</span>}
        {change && change.status !== "modified" && (
          <span class="tag">{t.changes.statuses[change.status]}</span>
        )}
        {change && <LineCounts added={change.added} removed={change.removed} />}
      </p>
      {change && change.path !== row.key && (
        <p class="mono muted wrapped">→ {withHiddenShown(change.path)}</p>
      )}
      {change && alike !== index && (
        <p class="muted flex-row">
          <Equal /> {words.sameAs(columns[alike]?.name ?? "")}
        </p>
      )}
      {change && compared && alike === index && (
        <InColumn of={column}>
          <FileBody change={change} compared={compared} isSplit={false} />
        </InColumn>
      )}
    </fieldset>
  );
}
