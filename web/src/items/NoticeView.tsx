import {
  AlarmClock,
  Bell,
  CircleDollarSign,
  CircleSlash,
  Info,
  type LucideIcon,
  Paperclip,
  TriangleAlert,
  Webhook,
} from "lucide-preact";
import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import { Callout } from "../design/Callout";
import { lazy } from "../design/onDemand";
import { Output } from "../output/Output";
import { settled, withoutColours } from "../output/terminalText";
import type { Notice } from "../protocol";
import { Markdown } from "../text/Markdown";
import { t } from "../wording";
import { agentTitle, isDefaultAgent } from "../wording/agents";
import { ItemFold } from "./ItemFold";
import { Pictures } from "./Pictures";
import { ThreadSetting } from "./setting";

const SignInHelp = lazy(async () => (await import("./SignInHelp")).SignInHelp);

// The subject of an error that no message can get past before the limit resets.
const USAGE_LIMIT = "usage_limit";
const SPENDING_CAP = "spending_cap";

export function NoticeView({ notice }: { notice: Notice }): JSX.Element {
  const text = withoutColours(settled(notice.text));
  const { agent } = useContext(ThreadSetting);
  switch (notice.code) {
    case "no_credentials":
      return (
        <Callout tone="warning" urgent={false}>
          <div class="stack">
            {isDefaultAgent(agent) ? (
              <Markdown text={t.notices.noCredentials} />
            ) : (
              <SignInHelp agent={agent} command={notice.subject} />
            )}
            <p class="muted">{t.notices.cliSaid(text, agentTitle(agent))}</p>
          </div>
        </Callout>
      );
    case "api_error":
      return (
        <Callout tone={notice.subject === USAGE_LIMIT ? "warning" : "danger"} urgent={false}>
          <p class="wrapped">{t.told(text)}</p>
          {notice.subject !== USAGE_LIMIT && <p class="muted">{t.notices.afterError}</p>}
        </Callout>
      );
    case "compacted":
      return <p class="boundary flex-row">{t.notices.compacted}</p>;
    case "output":
      // Some commands, such as /context, answer in Markdown.
      return text.startsWith("## ") ? (
        <div class="report card" tabIndex={0}>
          <Markdown text={text} />
        </div>
      ) : (
        <Output text={notice.text} />
      );
    case "blocked":
      return (
        <Callout tone="warning" urgent={false}>
          <p class="wrapped">{t.told(text).replace(/\n{3,}/g, "\n\n")}</p>
        </Callout>
      );
    case "hook":
    case "hook_failed":
      return <Hook notice={notice} />;
    case "attachment":
      if (notice.images.length) return <Pictures item={notice.id} images={notice.images} />;
      return <Line icon={Paperclip} text={t.notices.attached(notice.subject)} />;
    case "interrupted":
      return <Line icon={CircleSlash} text={t.notices.interrupted} />;
    case "damaged":
      return <Line icon={TriangleAlert} text={t.notices.damaged} />;
    case "not_stored":
      return (
        <Callout tone="warning" urgent={false}>
          <p class="wrapped">{t.alerts.not_stored(notice.subject, agentTitle(agent))}</p>
        </Callout>
      );
    case "timer":
      return <Line icon={AlarmClock} text={t.notices.timerFired(text)} />;
    case "task":
      return <Line icon={Bell} text={text} />;
    default:
      if (notice.subject === SPENDING_CAP)
        return <Line icon={CircleDollarSign} text={t.notices.spendingCap} />;
      return <Line icon={Info} text={t.told(text)} />;
  }
}

/** It heads a turn that no person began, where a prompt would. */
export function TurnCause({ notice }: { notice: Notice }): JSX.Element {
  const isTimer = notice.code === "timer";
  return (
    <p class="notice cause with-icon">
      {isTimer ? <AlarmClock /> : <Bell />}
      <span class="wrapped">
        <strong>{isTimer ? t.thread.turn.byTimer : t.thread.turn.byTask}</strong>{" "}
        {withoutColours(settled(notice.text))}
      </span>
    </p>
  );
}

function Hook({ notice }: { notice: Notice }): JSX.Element {
  const failed = notice.code === "hook_failed";
  const label = (
    <>
      <Webhook />{" "}
      <span class="ellipsis">{(failed ? t.notices.hookFailed : t.notices.hook)(notice.subject)}</span>
    </>
  );
  return (
    <div class={failed ? "hook failed" : "hook"}>
      <ItemFold item={notice.id} label={label}>
        <Output text={notice.text || t.output.none} />
      </ItemFold>
    </div>
  );
}

function Line({ icon: Icon, text }: { icon: LucideIcon; text: string }): JSX.Element {
  return (
    <p class="notice with-icon muted">
      <Icon /> <span class="wrapped">{text}</span>
    </p>
  );
}
