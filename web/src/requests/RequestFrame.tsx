import { Timer } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { kindOf } from "../items/kinds";
import { NEVER, type PendingRequest } from "../protocol";
import { useNow } from "../service/context";
import { t } from "../wording";
import { stopwatch } from "../wording/format";

const WARNING_SECONDS = 120;

interface Props {
  request: PendingRequest;
  title: string;
  children: ComponentChildren;
}

export function RequestFrame({ request, title, children }: Props): JSX.Element {
  const { Icon } = kindOf(request.tool);
  return (
    <section class="request card" aria-label={title}>
      <header class="flex-row">
        <Icon />
        <h2>{title}</h2>
        {request.agent !== null && <span class="tag ellipsis">{t.requests.fromAgent(request.agent)}</span>}
        <Wait request={request} />
      </header>
      <div class="stack">{children}</div>
    </section>
  );
}

export function Wait({ request }: { request: PendingRequest }): JSX.Element {
  const now = useNow();
  const left = request.expires_at - now;
  return (
    <span
      class="wait flex-row"
      role="timer"
      title={
        request.expires_at >= NEVER
          ? t.requests.noDeadline
          : t.requests.expiry(stopwatch(request.expires_at - request.asked_at))
      }
    >
      <Timer /> {stopwatch(now - request.asked_at)}
      {left < WARNING_SECONDS && <strong>{t.requests.deniedIn(stopwatch(left))}</strong>}
    </span>
  );
}
