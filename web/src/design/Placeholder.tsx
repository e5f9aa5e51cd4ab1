import { LoaderCircle, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { t } from "../wording";

interface Props {
  icon: LucideIcon;
  title: string;
  level?: 1 | 2;
  children?: ComponentChildren;
}

/** Stands where there is nothing to show yet, and says why. */
export function Placeholder({ icon: Icon, title, level = 2, children }: Props): JSX.Element {
  const Heading = level === 1 ? "h1" : "h2";
  return (
    <div class="placeholder stack">
      <Icon />
      <Heading>{title}</Heading>
      {children}
    </div>
  );
}

export function Spinner(): JSX.Element {
  return <LoaderCircle class="spinning" />;
}

export function Loading(): JSX.Element {
  return (
    <p class="loading flex-row">
      <Spinner /> {t.common.loading}
    </p>
  );
}
