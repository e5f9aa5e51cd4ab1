import type { JSX } from "preact";
import { Breakdown, tint } from "../design/Breakdown";
import type { Context, RateLimit } from "../protocol";
import { useNow } from "../service/context";
import { t } from "../wording";
import { agentTitle } from "../wording/agents";

export function shareUsed(context: Context | null): string {
  return context?.window ? t.common.percent(context.used / context.window) : "";
}

interface Props {
  agent?: string;
  /** Whether a turn has ended, so that a figure that is still missing is one that the agent does not tell. */
  hasWorked?: boolean;
  context: Context | null;
  cost: number | null;
  limits: RateLimit[];
}

export function Gauges({ agent, hasWorked, context, cost, limits }: Props): JSX.Element {
  // An unnamed limit that is not reached says nothing that the named ones do not, so it shows only when it is alone.
  const told = limits.filter(({ id, status }) => id || status !== "allowed" || limits.length === 1);
  return (
    <>
      {context ? (
        <Window context={context} />
      ) : (
        <p class="muted">{(hasWorked ? t.context.untold : t.context.unknown)(agentTitle(agent))}</p>
      )}
      {(cost !== null || hasWorked || limits.length > 0) && (
        <dl class="figures ruled">
          {(cost !== null || hasWorked) && (
            <div title={cost === null ? t.context.noCostHint : t.context.costHint}>
              <dt>{t.context.cost}</dt>
              <dd>{cost === null ? t.context.noCost : t.common.dollars(cost)}</dd>
            </div>
          )}
          {told.map((limit) => (
            <Limit key={limit.id} limit={limit} />
          ))}
        </dl>
      )}
    </>
  );
}

function Window({ context: { used, window, parts } }: { context: Context }): JSX.Element {
  if (!window) return <p>{t.context.used(used)}</p>;
  return (
    <>
      <p>{t.context.usedOf(used, window)}</p>
      {parts.length === 0 ? (
        <div class="meter" aria-hidden="true">
          <span style={{ background: tint(0), width: `${100 * Math.min(used / window, 1)}%` }} />
        </div>
      ) : (
        <Breakdown
          whole={window}
          parts={parts.map(({ name, tokens }) => ({
            name: t.context.part(name),
            value: tokens,
            figure: t.common.compact(tokens),
          }))}
        />
      )}
    </>
  );
}

function Limit({ limit: { id, status, used, resets_at } }: { limit: RateLimit }): JSX.Element {
  const left = (resets_at ?? 0) - useNow();
  // The figures came with the model's last answer, and no longer hold once the limit has reset.
  if (resets_at && left <= 0)
    return (
      <div>
        <dt>{t.context.limit(id)}</dt>
        <dd>{t.context.wasReset}</dd>
      </div>
    );
  const figure =
    status === "rejected" ? t.context.reached : used === null ? t.context.within : t.common.percent(used);
  const share = status === "rejected" ? 1 : used;
  return (
    <div class={`usage-limit ${status === "allowed" ? "" : "strained"}`}>
      <dt>{t.context.limit(id)}</dt>
      <dd>
        <span class="figure">{figure}</span>
        {share !== null && (
          <span class="meter">
            <span style={{ width: `${100 * Math.min(share, 1)}%` }} />
          </span>
        )}{" "}
        {left > 0 && <span class="reset">{t.context.resets(left, resets_at ?? 0)}</span>}
      </dd>
    </div>
  );
}
