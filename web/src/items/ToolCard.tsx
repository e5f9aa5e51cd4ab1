import "./tool-card.css";
import { Check, ChevronRight } from "lucide-preact";
import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import { Spinner } from "../design/Placeholder";
import { PathLink } from "../paths/PathLink";
import type { Tool } from "../protocol";
import { t } from "../wording";
import { relativeTo } from "../wording/format";
import { fileOf } from "./files";
import { useFold } from "./folds";
import { kindOf } from "./kinds";
import { Pictures } from "./Pictures";
import { type Setting, ThreadSetting } from "./setting";
import { WholeText } from "./WholeText";

const HEADING_CHARS = 300;

type Progress = "asking" | "running" | "done" | "failed" | "denied" | "interrupted" | "unfinished" | "ended";

interface Props {
  call: Tool;
  current: boolean;
  /** Whether a decision made here denied it. Its result then holds the person's own words. */
  denied: boolean;
}

function progressOf({ call, current, denied }: Props, setting: Setting): Progress {
  if (denied && call.failed) return "denied";
  if (call.stopped) return call.stopped;
  if (setting.delegating.includes(call.id)) return "running";
  // This result only says that a subagent set off. A notice further down says how it ended.
  if (call.result?.startsWith("Async agent launched")) return "ended";
  if (call.result !== null) return call.failed ? "failed" : "done";
  if (setting.asking.includes(call.id)) return "asking";
  return current ? "running" : "unfinished";
}

export function ToolCard({ call, current, denied }: Props): JSX.Element {
  const setting = useContext(ThreadSetting);
  const progress = progressOf({ call, current, denied }, setting);
  const [chosen, setChosen] = useFold(call.id);
  const { Icon, Body, unfolds, caption, size, standsOut, namesFile } = kindOf(call.tool);
  const isWorthSeeing = progress === "done" && (unfolds || call.images.length > 0);
  const open =
    chosen ??
    (isWorthSeeing || setting.found?.item === call.id || (setting.unfoldLive && progress === "running"));

  const heading = (caption?.(call) ?? relativeTo(setting.cwd, call.text)).slice(0, HEADING_CHARS);

  function toggle(event: Event): void {
    event.preventDefault();
    setChosen(!open);
  }

  return (
    <details class={standsOut || progress === "asking" ? "tool" : "tool quiet"} open={open}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a control, and Enter clicks it */}
      <summary class="flex-row" onClick={toggle}>
        <Icon />
        <strong class="ellipsis">{t.thread.toolName(call.tool)}</strong>
        <span class={caption ? "ellipsis muted" : "ellipsis mono muted"}>
          {namesFile && call.text ? (
            <PathLink to={fileOf(call)} isNested>
              {heading}
            </PathLink>
          ) : (
            heading
          )}
        </span>
        {size && progress === "done" && <span class="size muted">{size(call)}</span>}
        <span class={`progress flex-row ${progress}`}>
          {progress === "running" && <Spinner />}
          {progress === "done" && <Check />}
          <span class={progress === "done" || progress === "running" ? "for-screen-readers" : undefined}>
            {t.thread.progress[progress]}
          </span>
        </span>
        <ChevronRight class="chevron" />
      </summary>
      {open && (
        <div class="stack">
          <Body call={call} />
          {call.input_clipped && <WholeText call={call} part="input" />}
          <Pictures item={call.id} images={call.images} />
        </div>
      )}
    </details>
  );
}
