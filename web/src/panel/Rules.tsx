import "./tabs.css";
import { X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button, IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { Loading } from "../design/Placeholder";
import type { RemoveRule, Rule } from "../protocol";
import { useRun, useService } from "../service/context";
import { useAction } from "../service/useAction";
import { Visible } from "../text/Visible";
import { t } from "../wording/panelTabs";

type Scope = RemoveRule["scope"];

const SCOPES: Scope[] = ["project", "session", "shared", "user"];
// After *Always allow*, the CLI takes a moment to have the rule.
const SAVING_MS = 300;

/** The allow rules in force. Only the agent knows them, so a run that is asleep is woken only if asked. */
export function Rules(): JSX.Element {
  const { call } = useService();
  const { id: run, state, pages } = useRun();
  const { ending, stopping } = state.run.value;
  const isAwake = !ending && !stopping;
  const [rules, setRules] = useState<Rule[] | undefined>(undefined);
  const [rule, setRule] = useState("");
  const [scope, setScope] = useState<Scope>("project");
  const [reading, changing] = [useAction(), useAction()];
  const read = (): Promise<boolean> =>
    reading.attempt(async () => setRules(await call({ type: "list_rules", run })), t.panel.rules);

  const granted = pages.decisions.value.filter(({ answer }) => answer === "always").length;
  useEffect(() => {
    const timer = setTimeout(() => isAwake && read(), rules ? SAVING_MS : 0);
    return () => clearTimeout(timer);
  }, [isAwake, granted]);

  async function add(event: Event): Promise<void> {
    event.preventDefault();
    if (
      changing.busy ||
      !(await changing.attempt(() => call({ type: "add_rule", run, rule, scope }), t.rules.add))
    )
      return;
    setRule("");
    read();
  }

  async function remove(event: MouseEvent, rule: string, scope: Scope): Promise<void> {
    if (isRepeatedClick(event) || changing.busy) return;
    await changing.attempt(() => call({ type: "remove_rule", run, rule, scope }), t.rules.remove(rule));
    read();
  }

  if (!isAwake)
    return (
      <>
        <p class="muted">{t.rules.asleep}</p>
        <Button label={t.rules.wake} busy={reading.busy} onClick={read} />
        <Refusal of={reading} />
      </>
    );
  return (
    <>
      <Refusal of={reading} />
      {!rules && !reading.failure && <Loading />}
      {rules && <p class="muted">{rules.length ? t.rules.some : t.rules.none}</p>}
      {rules && rules.length > 0 && (
        <ul class="allow-rules plain-list" aria-label={t.rules.listed}>
          {rules.map(({ rule, source }, index) => (
            <li key={`${index}${rule}`}>
              <span class="mono wrapped">
                <Visible text={rule} />
              </span>
              <span class="tag" title={t.rules.scopes[source]}>
                {t.rules.sources[source]}
              </span>
              {source !== "managed" && source !== "cli" && (
                <IconButton
                  icon={X}
                  label={t.rules.remove(rule)}
                  onClick={(event) => remove(event, rule, source)}
                />
              )}
            </li>
          ))}
        </ul>
      )}
      <form class="new-rule" onSubmit={add}>
        <input
          class="field mono"
          aria-label={t.rules.fresh}
          placeholder="Bash(npm test *)"
          autocapitalize="off"
          autocomplete="off"
          spellcheck={false}
          value={rule}
          onInput={(event) => setRule(event.currentTarget.value)}
        />
        <select
          class="field"
          aria-label={t.rules.scope}
          value={scope}
          onChange={(event) => setScope(event.currentTarget.value as Scope)}
        >
          {SCOPES.map((each) => (
            <option key={each} value={each}>
              {t.rules.scopes[each]}
            </option>
          ))}
        </select>
        <Button type="submit" label={t.rules.add} busy={changing.busy} disabled={!rule.trim()} />
      </form>
      <Refusal of={changing} />
    </>
  );
}
