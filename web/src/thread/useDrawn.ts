import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Item } from "../protocol";
import { MOST_WEIGHT, type Span, spanAround, weightWithin } from "./span";

// More than a screenful. A thread opens from its end, so many at a time, and answers a click meanwhile.
const ITEMS_A_FRAME = 30;

export type Side = "earlier" | "later";

/** Where a reader is: an item, and how far it lies under the top of the view. */
export interface Bookmark {
  item: string;
  top: number;
}

export interface Drawn extends Span {
  /** For the element whose children are the rows. */
  list: RefObject<HTMLDivElement | null>;
  /** Whether items above are still to come without being asked for. */
  isOpening: boolean;
  /** Whether items that the tab holds are left out on that side. */
  hides(side: Side): boolean;
  reveal(side: Side): void;
  bookmark(): Bookmark | undefined;
}

const scrollerOf = (list: Element): Element => list.closest(".thread-scroller") ?? list;

// An item is one element. Decisions, the ends of turns and the like lie between them.
const rowsOf = (list: Element): Element[] => [...list.querySelectorAll(":scope > :not(.between-items)")];

/** The places of the items in view. For a track that is out of view, that of the nearest item. */
function bookmarksIn(list: Element | null, drawn: Item[]): Bookmark[] {
  if (!list) return [];
  const view = scrollerOf(list).getBoundingClientRect();
  const boxes = rowsOf(list).map((row) => row.getBoundingClientRect());
  const first = boxes.findIndex((box, index) => box.bottom > view.top || index === boxes.length - 1);
  return boxes.flatMap((box, index) => {
    const item = drawn[index]?.id;
    const isInView = index === first || (index > first && box.top < view.bottom);
    return item && isInView ? [{ item, top: box.top - view.top }] : [];
  });
}

function scrollTo(list: Element, drawn: Item[], { item, top }: Bookmark): void {
  const row = rowsOf(list)[drawn.findIndex(({ id }) => id === item)];
  const scroller = scrollerOf(list);
  const drift = row ? row.getBoundingClientRect().top - scroller.getBoundingClientRect().top - top : 0;
  // Most browsers have already corrected the drift, and setting the position needlessly would stop a fling.
  if (Math.abs(drift) >= 1) scroller.scrollTop += drift;
}

/** The items to draw: those around the reader, who stays on the same line as others come and go above. */
export function useDrawn(items: Item[], atEnd: boolean, opening?: Bookmark): Drawn {
  const list = useRef<HTMLDivElement>(null);
  // The first and the last item to draw. Without one, all that is held on that side is drawn.
  const edges = useRef<Partial<Record<Side, string>>>({});
  const drawn = useRef<Item[]>([]);
  const [, redraw] = useState({});
  const [allowed, allow] = useState(opening || items.length <= ITEMS_A_FRAME ? Infinity : ITEMS_A_FRAME);

  const indexOf = (id: string | undefined): number => (id ? items.findIndex((item) => item.id === id) : -1);
  const goal = drawn.current.length === 0 && opening && indexOf(opening.item) >= 0 ? opening : undefined;
  // Measured while drawing, which is before the new rows reach the page.
  const inView = (): Bookmark[] => (goal ? [goal] : atEnd ? [] : bookmarksIn(list.current, drawn.current));

  let span = {
    start: Math.max(0, indexOf(edges.current.earlier)),
    end: (!atEnd && indexOf(edges.current.later) + 1) || items.length,
  };
  if (weightWithin(items, span) > MOST_WEIGHT) {
    const seen = inView()
      .map(({ item }) => indexOf(item))
      .filter((index) => index >= 0);
    span = spanAround(items, { start: seen[0] ?? items.length - 1, end: (seen.at(-1) ?? items.length) + 1 });
  }
  edges.current = {
    earlier: span.start > 0 ? items[span.start]?.id : undefined,
    later: span.end < items.length ? items[span.end - 1]?.id : undefined,
  };

  const undrawn = Math.max(0, span.end - span.start - allowed);
  useEffect(() => {
    if (allowed === Infinity) return;
    // In a task of its own, since a redraw would run this effect before the last batch was painted.
    const timer = setTimeout(() => allow(undrawn > ITEMS_A_FRAME ? allowed + ITEMS_A_FRAME : Infinity));
    return () => clearTimeout(timer);
  }, [allowed, undrawn]);
  const start = span.start + undrawn;
  const anchor = items[start]?.id === drawn.current[0]?.id ? undefined : inView()[0];
  useLayoutEffect(() => {
    drawn.current = items.slice(start, span.end);
    if (anchor && list.current) scrollTo(list.current, drawn.current, anchor);
  });

  return {
    start,
    end: span.end,
    list,
    isOpening: undrawn > 0,
    hides: (side) => edges.current[side] !== undefined,
    reveal(side) {
      edges.current[side] = undefined;
      redraw({});
    },
    bookmark: () => bookmarksIn(list.current, drawn.current)[0],
  };
}
