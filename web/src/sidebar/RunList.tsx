import { Archive, Columns2, Columns3, Plus } from "lucide-preact";
import { Component, type JSX } from "preact";
import { useCallback, useLayoutEffect, useRef } from "preact/hooks";
import { beside, showBeside } from "../browser/beside";
import { Link, navigate, placeAddress, route, runAddress } from "../browser/routing";
import { hasRoomForColumn } from "../browser/viewport";
import { arrowKeys } from "../design/arrowKeys";
import { IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { MachineTag } from "../design/MachineTag";
import { useParting } from "../design/Parting";
import { RunSummary } from "../design/RunSummary";
import type { Run } from "../protocol";
import { useHub } from "../service/context";
import { compareAddress, nameAmong } from "../service/groups";
import { useAction } from "../service/useAction";
import { t } from "../wording";
import { titleOf } from "../wording/format";
import { type Bundle, type Group, withBundles } from "./lines";
import { useWindow } from "./useWindow";

interface RowProps {
  run: Run;
  /** In place of its title, under the heading of its group. */
  name: string | undefined;
  /** Its key, for the first nine. */
  number: number | undefined;
  place: "page" | "beside" | undefined;
  canGoBeside: boolean;
  onArchive(run: Run): void;
  onPress(run: Run): void;
}

interface RowState {
  /** Its buttons are half the cost of a row, so they are drawn only once it is pointed at or focused. */
  wasReached: boolean;
}

class Row extends Component<RowProps, RowState> {
  override state = { wasReached: false };
  private readonly reach = (): void => this.setState({ wasReached: true });

  override shouldComponentUpdate(next: RowProps, { wasReached }: RowState): boolean {
    const keys = Object.keys(next) as (keyof RowProps)[];
    return wasReached !== this.state.wasReached || keys.some((key) => next[key] !== this.props[key]);
  }

  override render({ run, name, number, place, canGoBeside, onArchive, onPress }: RowProps): JSX.Element {
    return (
      <li
        class={`run-row ${place ? "shown" : ""} ${name ? "bundled" : ""}`}
        data-number={number}
        onPointerEnter={this.reach}
        onFocusIn={this.reach}
      >
        <Link
          href={runAddress(run)}
          title={titleOf(run)}
          aria-current={place === "page" ? place : undefined}
          // A finger that comes down is more often about to scroll.
          onPointerDown={({ pointerType, button }) => pointerType === "mouse" && button === 0 && onPress(run)}
        >
          <RunSummary run={run} name={name} />
        </Link>
        {this.state.wasReached && (
          <span class="row-actions">
            {canGoBeside && (
              <IconButton icon={Columns2} label={t.runs.beside} onClick={() => showBeside(run.run)} />
            )}
            <IconButton
              icon={Archive}
              label={t.parting.archive.verb}
              onClick={(event) => isRepeatedClick(event) || onArchive(run)}
            />
          </span>
        )}
      </li>
    );
  }
}

function GroupHeading({ group: { repository, machine, name } }: { group: Group }): JSX.Element {
  const { withTildeOn } = useHub();
  return (
    <li class="repository">
      <h2 title={withTildeOn(machine, repository)}>
        <span class="ellipsis">{name || t.runs.unknownFolder}</span>
        {machine && " "}
        <MachineTag name={machine} />
      </h2>
      {repository && (
        <IconButton
          icon={Plus}
          label={t.runs.newHere}
          tabIndex={-1}
          onClick={() => navigate(placeAddress("new", { folder: repository, machine }))}
        />
      )}
    </li>
  );
}

function BundleHeading({ first, rivals }: Bundle): JSX.Element {
  const here = route.value;
  const isShown = here.screen === "compare" && here.query.get("group") === first.group;
  return (
    <li class={`run-row bundle ${isShown ? "shown" : ""}`}>
      <Link href={compareAddress(first)} title={titleOf(first)} aria-current={isShown ? "page" : undefined}>
        <span class="run-summary">
          <Columns3 />
          <span class="title ellipsis">{titleOf(first)}</span>{" "}
          <span class="detail">{t.runs.compare(rivals.length)}</span>
        </span>
      </Link>
    </li>
  );
}

const heightOf = (lines: number): string => `calc(${lines} * var(--line-height))`;

export function RunList({ groups }: { groups: Group[] }): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const archiving = useAction();
  const part = useParting(archiving);
  const onArchive = useCallback((run: Run) => part("archive", run), []);
  const { on } = useHub();
  const onPress = useCallback(({ machine, run }: Run) => on(machine).feeds.prefetch(run), []);
  const here = route.value;
  const present = here.screen === "session" ? here.run : undefined;
  const isSplittable = present !== undefined && hasRoomForColumn.value;
  const lines = groups.flatMap((group) => [group, ...withBundles(group.runs)]);
  const bundles = new Map(
    lines.flatMap((line) => ("rivals" in line ? [[line.first.group, line.rivals]] : [])),
  );
  const numbered = groups.flatMap((group) => group.runs.slice(0, 9)).slice(0, 9);
  const { start, end } = useWindow(list, lines.length);

  // A key can lead to a run that is out of view, and whose row is not drawn.
  const index = lines.findIndex((line) => "run" in line && line.run === present);
  useLayoutEffect(() => {
    const [element, scroller] = [list.current, list.current?.closest(".run-scroller")];
    if (index < 0 || !element || !scroller) return;
    const frame = requestAnimationFrame(() => {
      const [whole, view] = [element.getBoundingClientRect(), scroller.getBoundingClientRect()];
      const height = whole.height / lines.length;
      const top = whole.top + index * height;
      if (top < view.top) scroller.scrollTop -= view.top - top + height;
      else if (top + height > view.bottom) scroller.scrollTop += top + 2 * height - view.bottom;
    });
    return () => cancelAnimationFrame(frame);
  }, [present, index < 0]);

  function draw(line: Group | Bundle | Run): JSX.Element {
    if ("runs" in line) return <GroupHeading key={`${line.machine} ${line.repository}`} group={line} />;
    if ("rivals" in line) return <BundleHeading key={`group ${line.first.group}`} {...line} />;
    const rivals = bundles.get(line.group);
    const name = rivals && nameAmong(line, rivals);
    const place =
      line.run === present ? "page" : isSplittable && line.run === beside.value ? "beside" : undefined;
    const number = numbered.indexOf(line) + 1 || undefined;
    return (
      <Row
        key={line.run}
        run={line}
        canGoBeside={isSplittable && !place}
        {...{ name, number, place, onArchive, onPress }}
      />
    );
  }

  return (
    <>
      <Refusal of={archiving} />
      <div
        ref={list}
        class="run-list"
        style={{ paddingBlock: `${heightOf(start)} ${heightOf(lines.length - end)}` }}
      >
        <ul ref={arrowKeys} class="plain-list">
          {lines.slice(start, end).map(draw)}
        </ul>
      </div>
    </>
  );
}
