import { Gauge } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Run } from "../protocol";
import { can } from "../service/capabilities";
import { useRun, useService } from "../service/context";
import { EFFORTS, entryFor, knownModels, learnModels } from "../service/models";
import type { Action } from "../service/useAction";
import { t } from "../wording";
import { agentTitle } from "../wording/agents";
import { Picker } from "./Picker";

/** Some agents write `provider/model`, of which a phone would show only the provider. */
const withoutProvider = (name: string): string => name.split("/").at(-1) || name;

/** The run's model and effort. Each shows what the run says, and so changes only once that is confirmed. */
export function Choices({ action }: { action: Action }): JSX.Element {
  const service = useService();
  const { id, state } = useRun();
  const run = state.run.value;
  const models = knownModels(service, run.agent).value;
  const entry = entryFor(models, run.model, run.next_model);
  const canAsk = can(run, "controls") && can(run, "models") && !run.ending && !run.stopping;
  const isLocked = !can(run, "controls") && !run.ending;
  const hasAsked = useRef(false);

  function learn(): void {
    if (!canAsk || hasAsked.current) return;
    hasAsked.current = true;
    learnModels(service, run).catch(() => (hasAsked.current = false));
  }
  // The list is fetched ahead only from a CLI that is running and has answered, so that it never delays a first
  // token.
  const isAtHand = run.cli_pid !== null && run.confirmed;
  useEffect(() => void (isAtHand && learn()), [isAtHand]);

  const choose = (command: Parameters<typeof service.call<"set_model" | "set_effort">>[0], subject: string) =>
    action.attempt(() => service.call(command), subject);
  const efforts = can(run, "effort") ? (entry?.efforts ?? EFFORTS) : [];
  const name = entry?.value === "default" ? t.model.byDefault : entry?.name;
  return (
    <>
      {can(run, "models") && (
        <Picker
          label={t.model.label}
          hint={
            isLocked
              ? t.model.locked
              : run.confirmed
                ? t.model.inUse(run.model ?? "")
                : t.model.unconfirmed(agentTitle(run.agent))
          }
          face={withoutProvider(name ?? run.model ?? t.model.label)}
          tone={run.confirmed ? "" : "unconfirmed"}
          value={entry?.value ?? ""}
          disabled={isLocked}
          onReach={learn}
          onPick={(model) => model && choose({ type: "set_model", run: id, model }, t.model.label)}
        >
          {!entry && <option value="">{run.model ?? t.model.preset}</option>}
          {models.map((model) => (
            <option key={model.value} value={model.value} title={model.description}>
              {model.value === "default" ? t.model.byDefault : model.name}
            </option>
          ))}
        </Picker>
      )}
      {(run.effort || (efforts.length > 0 && !isLocked)) && (
        <Picker
          label={t.effort.label}
          hint={isLocked ? t.model.locked : t.effort.hint}
          icon={<Gauge />}
          face={run.effort ? t.effort.levels[run.effort] : t.effort.label}
          value={run.effort ?? ""}
          disabled={isLocked}
          onPick={(effort) =>
            choose({ type: "set_effort", run: id, effort: (effort || null) as Run["effort"] }, t.effort.label)
          }
        >
          <option value="">{t.effort.preset}</option>
          {EFFORTS.filter((effort) => efforts.includes(effort) || effort === run.effort).map((effort) => (
            <option key={effort} value={effort}>
              {t.effort.levels[effort]}
            </option>
          ))}
        </Picker>
      )}
    </>
  );
}
