import "./keys.css";
import type { JSX } from "preact";
import { KEYS, MODIFIERS, type Shortcut } from "../browser/shortcuts";
import { t } from "../wording/newRun";

export function Keys(): JSX.Element {
  const keys = [
    ...(Object.keys(KEYS) as Shortcut[]).map((shortcut) => [KEYS[shortcut], t.keys[shortcut]]),
    ["1…9", t.keys.numbered],
  ];
  return (
    <section class="keys">
      <h2>
        {t.keys.title} <span class="muted">{t.keys.hold(MODIFIERS.replace(/\+$/, ""))}</span>
      </h2>
      <dl>
        {keys.map(([key, does]) => (
          <div key={key} class="flex-row">
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd class="muted">{does}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
