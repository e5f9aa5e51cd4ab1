import "./service-settings.css";
import { Check } from "lucide-preact";
import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Loading } from "../design/Placeholder";
import { Section } from "../screens/layout";
import { useService } from "../service/context";
import { useAction } from "../service/useAction";
import { useLastRead } from "../service/useLookup";
import { t } from "../wording/history";

/** What to multiply each typed value by. Times are typed in minutes, and stored in seconds. */
const UNITS = { max_sessions: 1, idle_timeout: 60, request_timeout: 60 };
type Key = keyof typeof UNITS;
const KEYS = Object.keys(UNITS) as Key[];

export function ServiceSettings(): JSX.Element {
  return (
    <Section title={t.serviceSettings.title}>
      <Form />
    </Section>
  );
}

function Form(): JSX.Element {
  const { call, welcome, withTilde } = useService();
  const read = useLastRead({ type: "read_settings" });
  const saving = useAction();
  const [typed, setTyped] = useState<Partial<Record<Key, string>>>({});
  const [ticked, setTicked] = useState<boolean>();
  const [isSaved, setSaved] = useState(false);
  const id = useId();
  const [settings, words] = [read.value, t.serviceSettings];
  if (!settings) return read.failure ? <Refusal of={read} /> : <Loading />;

  const shown = (key: Key): string => String(Number((settings[key] / UNITS[key]).toPrecision(6)));
  const changed = KEYS.filter((key) => Number(typed[key] ?? shown(key)) !== Number(shown(key)));
  const isFixed = settings.overridden.includes("continue_after_limit");
  const goesOn = ticked ?? settings.continue_after_limit;
  const switched = goesOn !== settings.continue_after_limit && { continue_after_limit: goesOn };

  function save(event: Event): void {
    event.preventDefault();
    const changes = Object.fromEntries(
      changed.map((key) => [key, Number((Number(typed[key]) * UNITS[key]).toPrecision(12))]),
    );
    saving.attempt(async () => {
      const { max_sessions } = await call({ type: "write_settings", ...changes, ...switched });
      welcome.value &&= { ...welcome.value, max_runs: max_sessions };
      setSaved(true);
      read.refresh();
    }, words.save);
  }

  return (
    <form class="service-settings card" onSubmit={save}>
      {KEYS.map((key) => {
        const [isCount, isOverridden] = [UNITS[key] === 1, settings.overridden.includes(key)];
        return (
          <div key={key} class="setting">
            <Name id={id + key} setting={key} isOverridden={isOverridden} />
            <input
              id={id + key}
              class="field"
              type="number"
              required
              min={isCount ? 1 : 0.01}
              step={isCount ? 1 : "any"}
              disabled={isOverridden}
              aria-describedby={`${id}${key}-unit ${id}${key}-hint`}
              value={typed[key] ?? shown(key)}
              onInput={({ currentTarget }) => {
                setTyped({ ...typed, [key]: currentTarget.value });
                setSaved(false);
              }}
            />
            <span id={`${id}${key}-unit`} class="unit muted">
              {isCount ? words.runs : words.minutes}
            </span>
          </div>
        );
      })}
      <div class="setting">
        <Name id={`${id}on`} setting="continue_after_limit" isOverridden={isFixed} />
        <input
          id={`${id}on`}
          type="checkbox"
          disabled={isFixed}
          aria-describedby={`${id}on-hint`}
          checked={goesOn}
          onChange={() => {
            setTicked(!goesOn);
            setSaved(false);
          }}
        />
      </div>
      <footer class="stack">
        <Refusal of={saving} />
        <div class="flex-row">
          <p class="small muted wrapped">
            {words.keptIn} <span class="mono">{withTilde(settings.file)}</span>
          </p>
          <span class="saved flex-row small" role="status">
            {isSaved && (
              <>
                <Check /> {words.saved}
              </>
            )}
          </span>
          <Button
            tone="primary"
            type="submit"
            label={words.save}
            busy={saving.busy}
            disabled={changed.length === 0 && !switched}
          />
        </div>
      </footer>
    </form>
  );
}

interface NameProps {
  id: string;
  setting: Key | "continue_after_limit";
  isOverridden: boolean;
}

function Name({ id, setting, isOverridden }: NameProps): JSX.Element {
  const words = t.serviceSettings;
  return (
    <>
      <label for={id}>{words[setting].name}</label>
      <p id={`${id}-hint`} class="small muted">
        {words[setting].hint}{" "}
        {isOverridden && (
          <strong>
            {words.overridden} <span class="flag mono">--{setting.replaceAll("_", "-")}</span>
          </strong>
        )}
      </p>
    </>
  );
}
