import "./home.css";
import type { JSX } from "preact";
import { KEYS, MODIFIERS, type Shortcut } from "../browser/shortcuts";
import { hasRoomForSidebar } from "../browser/viewport";
import { Loading } from "../design/Placeholder";
import { useTitle } from "../design/useTitle";
import { Inbox } from "../inbox/Inbox";
import { OpenForm } from "../opening/OpenForm";
import { useService } from "../service/context";
import { t } from "../wording";

/** The way to start a run, and under it what needs the person. On a phone it heads the list of runs. */
export function Home({ folder }: { folder: string | null }): JSX.Element {
  const { listing } = useService();
  useTitle();
  const [runs, isWide] = [listing.runs.value, hasRoomForSidebar.value];
  if (!runs) return <Loading />;
  return (
    <>
      {isWide && <h1 class="for-screen-readers">{t.name}</h1>}
      {(isWide || runs.length === 0 || folder !== null) && (
        <section>
          <h2>{t.places.new}</h2>
          <Form folder={folder} />
        </section>
      )}
      <Inbox />
      {isWide && runs.length > 1 && <Keys />}
    </>
  );
}

export function NewRun({ folder }: { folder: string | null }): JSX.Element {
  useTitle(t.places.new);
  return (
    <div class="new-run stack">
      <h1>{t.places.new}</h1>
      <Form folder={folder} />
    </div>
  );
}

function Form({ folder }: { folder: string | null }): JSX.Element {
  const { welcome, withTilde } = useService();
  if (!welcome.value) return <Loading />;
  return <OpenForm initialFolder={withTilde(folder ?? welcome.value.demo?.folder ?? "")} />;
}

function Keys(): JSX.Element {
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
