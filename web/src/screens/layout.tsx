/** The heading, sections and filter of the screens that show no thread, such as History, Schedules and Settings. */

import "./screens.css";
import type { ComponentChildren, JSX } from "preact";
import { MachineTag } from "../design/MachineTag";
import { useTitle } from "../design/useTitle";
import { useService } from "../service/context";

interface HeadingProps {
  title: string;
  about?: ComponentChildren;
  children?: ComponentChildren;
}

export function Heading({ title, about, children }: HeadingProps): JSX.Element {
  const { machine } = useService();
  useTitle(machine ? `${title} · ${machine}` : title);
  return (
    <header class="screen-heading">
      <div>
        <h1 class="wrapped">{title}</h1>
        {(about || machine) && (
          <p class="muted wrapped">
            <MachineTag name={machine} after={about ? " · " : ""} />
            {about}
          </p>
        )}
      </div>
      {children && <div class="actions">{children}</div>}
    </header>
  );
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
