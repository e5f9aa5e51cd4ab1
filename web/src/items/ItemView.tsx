import { Undo2 } from "lucide-preact";
import type { JSX } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { IconButton } from "../design/buttons";
import { Fold } from "../design/Fold";
import type { Decision, Item } from "../protocol";
import { Markdown } from "../text/Markdown";
import { t } from "../wording";
import { Decided, isDenial } from "./Decided";
import { Found } from "./Found";
import { NoticeView } from "./NoticeView";
import { Pictures } from "./Pictures";
import { ThreadSetting } from "./setting";
import { ToolCard } from "./ToolCard";

interface RowProps {
  item: Item;
  /** Whether the item belongs to a turn that is still going on. */
  current: boolean;
  decisions: Decision[] | undefined;
}

function ItemView({ item, current, decisions = [] }: RowProps): JSX.Element {
  const { track, onRewind } = useContext(ThreadSetting);
  switch (item.kind) {
    case "prompt":
      return (
        <div class="prompt wrapped">
          <Pictures item={item.id} images={item.images} />
          {item.text}
          {onRewind && !track && (
            <IconButton icon={Undo2} label={t.rewind.open} onClick={() => onRewind(item)} />
          )}
        </div>
      );
    case "command":
      if (/^\/clear(\s|$)/.test(item.text)) return <p class="boundary flex-row">{t.notices.cleared}</p>;
      return <div class="prompt wrapped mono">{item.text}</div>;
    case "text":
      return (
        <div class={item.note ? "answer note" : "answer"} aria-busy={item.streaming}>
          <Markdown text={item.text} streaming={item.streaming} />
        </div>
      );
    case "thinking":
      return (
        <div class="reasoning" aria-busy={item.streaming}>
          <Fold label={t.thread.reasoning}>
            <Markdown text={item.text} streaming={item.streaming} />
          </Fold>
        </div>
      );
    case "tool":
      return (
        <ToolCard
          call={item}
          current={current}
          denied={decisions.some((each) => isDenial(each) && each.tool === item.tool)}
        />
      );
    case "notice":
      return <NoticeView notice={item} />;
  }
}

function Row({ item, current, decisions }: RowProps): JSX.Element {
  const { found } = useContext(ThreadSetting);
  const view = <ItemView item={item} current={current} decisions={decisions} />;
  return (
    <>
      {found?.isIn(item.id) ? <Found passage={found}>{view}</Found> : view}
      {decisions && <Decided decisions={decisions} after={item} />}
    </>
  );
}

/** No call that comes before such an item can still be running, even if it never got a result. */
function partsTurns(item: Item): boolean {
  if (item.kind === "notice") return ["interrupted", "api_error", "compacted", "task"].includes(item.code);
  return item.kind === "prompt" || item.kind === "command";
}

/** An item keeps its identity until it changes, and Preact skips an element it knows. So a token redraws one row. */
export function useRows(
  items: Item[],
  { start, end }: { start: number; end: number },
  working: boolean,
  decided: Map<string, Decision[]>,
): JSX.Element[] {
  const rows = useMemo(() => new WeakMap<Item, JSX.Element>(), []);
  const turnStart = items.findLastIndex(partsTurns);
  return items.slice(start, end).map((item, index) => {
    const [current, decisions] = [working && start + index > turnStart, decided.get(item.id)];
    const known = rows.get(item);
    if (known?.props.current === current && known.props.decisions === decisions) return known;
    const row = <Row key={item.id} item={item} current={current} decisions={decisions} />;
    rows.set(item, row);
    return row;
  });
}
