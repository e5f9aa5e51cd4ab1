import { Clock, CornerDownRight, Paperclip, Undo2 } from "lucide-preact";
import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import { IconButton } from "../design/buttons";
import { PromptWords } from "../output/PromptWords";
import { type Decision, type Item, SCHEDULED_MARK } from "../protocol";
import { splitAttached } from "../service/attachedFiles";
import { Markdown } from "../text/Markdown";
import { t } from "../wording";
import { isDenial } from "./Decided";
import { ItemFold } from "./ItemFold";
import { NoticeView, TurnCause } from "./NoticeView";
import { Pictures } from "./Pictures";
import { LatestItems, ThreadSetting } from "./setting";
import { ToolCard } from "./ToolCard";

export interface ItemProps {
  item: Item;
  /** Whether the item belongs to a turn that is still going on. */
  current: boolean;
  decisions: Decision[] | undefined;
  /** Whether it is a notice that set the agent to work. */
  beginsTurn: boolean;
}

export function ItemView({ item, current, decisions = [], beginsTurn }: ItemProps): JSX.Element {
  const { track, onRewind } = useContext(ThreadSetting);
  switch (item.kind) {
    case "prompt":
      return (
        <div class="prompt wrapped">
          {item.steered && (
            <span class="steered flex-row small">
              <CornerDownRight /> {t.thread.steered}
            </span>
          )}
          {item.id.endsWith(SCHEDULED_MARK) && (
            <span class="scheduled flex-row small">
              <Clock /> {t.thread.scheduled}
            </span>
          )}
          <Pictures item={item.id} images={item.images} />
          <Words text={item.text} />
          {onRewind && !track && !item.steered && (
            <IconButton icon={Undo2} label={t.thread.rewind} onClick={() => onRewind(item)} />
          )}
        </div>
      );
    case "command":
      if (/^\/clear(\s|$)/.test(item.text)) return <p class="boundary flex-row">{t.notices.cleared}</p>;
      return <div class="prompt wrapped mono">{item.text}</div>;
    case "text":
      return (
        <div class={item.note ? "answer note" : "answer"} aria-busy={item.streaming}>
          <Writing {...item} />
        </div>
      );
    case "thinking":
      return (
        <div class="reasoning" aria-busy={item.streaming}>
          <ItemFold item={item.id} label={t.thread.reasoning}>
            <Writing {...item} />
          </ItemFold>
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
      return beginsTurn ? <TurnCause notice={item} /> : <NoticeView notice={item} />;
  }
}

/** The one component that a token redraws. */
function Writing({ id, text, streaming }: { id: string; text: string; streaming: boolean }): JSX.Element {
  const items = useContext(LatestItems);
  const latest = streaming ? items.value.findLast((item) => item.id === id) : undefined;
  return <Markdown text={latest?.text ?? text} streaming={streaming} />;
}

/** The agent is told each attached file's path. The person knows it by its name. */
function Words({ text }: { text: string }): JSX.Element {
  const { words, files } = splitAttached(text);
  return (
    <>
      <PromptWords text={words} />
      {files.map(({ name, path }) => (
        <span key={path} class="attached-file flex-row small" title={path}>
          <Paperclip /> <span class="ellipsis">{name}</span>
        </span>
      ))}
    </>
  );
}
