/** A thread's rows. Each item is one element, even when folded away, so that the view can find its place. */

import type { JSX } from "preact";
import { useContext, useMemo } from "preact/hooks";
import type { Decision, Item, TurnSummary } from "../protocol";
import { t } from "../wording";
import { Decided } from "./Decided";
import { Found } from "./Found";
import type { Folds } from "./folds";
import { type ItemProps, ItemView } from "./ItemView";
import { beginsTurn, stretchesIn, turnEnds } from "./outline";
import { Stretch } from "./Stretch";
import { type Setting, ThreadSetting } from "./setting";
import { TurnEnd } from "./TurnEnd";

interface RowProps extends ItemProps {
  inStretch: "folded" | "unfolded" | undefined;
  /** The turn that ends here. */
  turn: TurnSummary | undefined;
  isLastSeen: boolean;
}

function Row({ inStretch, turn, isLastSeen, ...props }: RowProps): JSX.Element {
  const { found } = useContext(ThreadSetting);
  const { item, decisions } = props;
  const whole = <ItemView {...props} />;
  const view = inStretch ? <div class="in-stretch">{inStretch === "unfolded" && whole}</div> : whole;
  return (
    <>
      {found?.isIn(item.id) ? <Found passage={found}>{view}</Found> : view}
      {decisions && <Decided decisions={decisions} after={item} />}
      {turn && <TurnEnd turn={turn} />}
      {isLastSeen && <p class="boundary new between-items flex-row">{t.thread.new}</p>}
    </>
  );
}

/** No call that comes before such an item can still be running, even if it never got a result. */
function partsTurns(item: Item): boolean {
  if (item.kind === "notice") return ["interrupted", "api_error", "compacted", "task"].includes(item.code);
  return (item.kind === "prompt" && !item.steered) || item.kind === "command";
}

interface Options {
  working: boolean;
  decided: Map<string, Decision[]>;
  folds: Folds;
  turns?: TurnSummary[];
  newAfter?: string | null;
}

const areAlike = (one: object, other: object): boolean =>
  Object.entries(one).every(([key, value]) => Object(other)[key] === value);

/** An item keeps its identity until it changes, and Preact skips an element it knows. So a change redraws one row. */
export function useRows(
  items: Item[],
  { start, end }: { start: number; end: number },
  { found, asking, unfoldLive }: Setting,
  { working, decided, folds, turns, newAfter }: Options,
): JSX.Element[] {
  // The rows are kept by their item, and the lines of stretches by their last.
  const [rows, lines] = useMemo(
    () => [new WeakMap<Item, JSX.Element>(), new WeakMap<Item, JSX.Element>()],
    [],
  );
  const byLastItem = useMemo(() => new Map(turns?.map((turn) => [turn.item, turn])), [turns]);
  const drawn = items.slice(start, end);
  const turnStart = items.findLastIndex(partsTurns);
  const ends = turnEnds(drawn, byLastItem);

  const mustShow = (item: Item): boolean =>
    decided.has(item.id) ||
    asking.includes(item.id) ||
    found?.item === item.id ||
    (unfoldLive && working && item.kind === "tool" && item.result === null);
  const stretches = new Map(stretchesIn(drawn, mustShow, newAfter).map((stretch) => [stretch[0], stretch]));

  function isUnfolded(stretch: Item[]): boolean {
    const chosen = folds.stretches.value;
    // A card that is being read must not fold away when the next call joins it.
    return (
      stretch.map(({ id }) => chosen.get(id)).find((open) => open !== undefined) ??
      stretch.some(({ id }) => folds.cards.get(id))
    );
  }

  function lineOf(stretch: Item[], open: boolean, current: boolean): JSX.Element {
    const last = stretch.at(-1) as Item;
    const known = lines.get(last);
    if (known && areAlike({ open, current }, known.props) && areAlike(stretch, known.props.items))
      return known;
    const line = <Stretch key={`stretch ${stretch[0]?.id}`} items={stretch} open={open} current={current} />;
    lines.set(last, line);
    return line;
  }

  const elements: JSX.Element[] = [];
  let within = { until: 0, open: false };
  drawn.forEach((item, index) => {
    const [stretch, current] = [stretches.get(item), working && start + index > turnStart];
    if (stretch) {
      within = { until: index + stretch.length, open: isUnfolded(stretch) };
      elements.push(lineOf(stretch, within.open, current));
    }
    const props: RowProps = {
      item,
      current,
      decisions: decided.get(item.id),
      beginsTurn: beginsTurn(items, start + index),
      inStretch: index >= within.until ? undefined : within.open ? "unfolded" : "folded",
      turn: ends.get(item.id),
      isLastSeen: item.id === newAfter && start + index < items.length - 1,
    };
    const known = rows.get(item);
    if (!known || !areAlike(props, known.props)) rows.set(item, <Row key={item.id} {...props} />);
    elements.push(rows.get(item) as JSX.Element);
  });
  return elements;
}
