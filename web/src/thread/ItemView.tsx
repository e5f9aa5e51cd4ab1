import { Undo2 } from "lucide-preact";
import type { JSX } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { Fold } from "../design/Fold";
import { IconButton } from "../design/IconButton";
import { Pictures } from "../images/Pictures";
import type { Decision, Item } from "../protocol";
import { Markdown } from "../text/Markdown";
import { ToolCard } from "../tools/ToolCard";
import { t } from "../wording";
import { Decided, isDenial } from "./Decided";
import { NoticeView } from "./NoticeView";
import { ThreadSetting } from "./setting";

interface RowProps {
  item: Item;
  /** Whether the item belongs to a turn that is still going on. */
  current: boolean;
  decisions: Decision[] | undefined;
}

function ItemView({ item, current, decisions = [] }: RowProps): JSX.Element {
  const { found, track, onRewind } = useContext(ThreadSetting);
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
      if (/^\/clear(\s|$)/.test(item.text)) return <p class="boundary">{t.notices.cleared}</p>;
      return <div class="prompt wrapped mono">{item.text}</div>;
    case "text":
      return (
        <div class="answer" aria-busy={item.streaming}>
          <Markdown text={item.text} streaming={item.streaming} />
        </div>
      );
    case "thinking":
      return (
        <div class="reasoning" aria-busy={item.streaming}>
          <Fold label={t.thread.reasoning} startsOpen={found?.item === item.id}>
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
  return (
    <>
      <ItemView item={item} current={current} decisions={decisions} />
      {decisions && <Decided decisions={decisions} after={item} />}
    </>
  );
}

/** An item keeps its identity until it changes, and Preact skips an element it knows. So a token redraws one row. */
export function useRows(): (item: Item, current: boolean, decisions: Decision[] | undefined) => JSX.Element {
  const rows = useMemo(() => new WeakMap<Item, JSX.Element>(), []);
  return (item, current, decisions) => {
    const known = rows.get(item);
    if (known?.props.current === current && known.props.decisions === decisions) return known;
    const row = <Row key={item.id} item={item} current={current} decisions={decisions} />;
    rows.set(item, row);
    return row;
  };
}
