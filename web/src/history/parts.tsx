/** What these screens have in common. */

import type { ComponentChildren, JSX } from "preact";
import { Callout } from "../design/Callout";
import { Loading } from "../design/Placeholder";
import { useTitle } from "../design/useTitle";
import type { Progress } from "../protocol";
import type { Lookup } from "../service/useLookup";
import { folderName } from "../wording/format";
import { t } from "../wording/history";

// What is left under this is read before a notice could be.
const NOTICEABLE_BYTES = 4_000_000;

interface HeadingProps {
  title: string;
  about?: ComponentChildren;
  children?: ComponentChildren;
}

export function Heading({ title, about, children }: HeadingProps): JSX.Element {
  useTitle(title);
  return (
    <header class="heading">
      <div>
        <h1 class="wrapped">{title}</h1>
        {about && <p class="muted wrapped">{about}</p>}
      </div>
      {children && <div class="actions">{children}</div>}
    </header>
  );
}

/** Stands in for an answer that has not come, or says that the one shown is not complete. */
export function Awaiting({
  lookup,
}: {
  lookup: Pick<Lookup<object>, "value" | "failure">;
}): JSX.Element | null {
  const { value, failure } = lookup;
  if (failure && failure.code !== "offline")
    return <Callout tone="danger">{t.failures[failure.code](failure.subject)}</Callout>;
  if (!value) return <Loading />;
  const progress = "progress" in value ? (value.progress as Progress | null) : null;
  if (!progress || progress.total - progress.read < NOTICEABLE_BYTES) return null;
  return (
    <label class="scanning muted">
      {t.scanning(progress.read / progress.total)}
      <progress value={progress.read} max={progress.total} />
    </label>
  );
}

export function projectName(cwd: string | null): string {
  return cwd ? folderName(cwd) : t.projects.unknownFolder;
}

/** A named part of a screen. */
export function Section({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <div class="stack">{children}</div>
    </section>
  );
}

interface FilterProps {
  label: string;
  value: string;
  onInput(value: string): void;
}

export function FilterField({ label, value, onInput }: FilterProps): JSX.Element {
  return (
    <input
      class="field"
      type="search"
      aria-label={label}
      placeholder={label}
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );
}
