import type { ComponentChildren, JSX } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { ServiceContext, useHub } from "../service/context";
import { t } from "../wording";
import { InlineButton } from "./buttons";
import { Callout } from "./Callout";

interface Props {
  /** None is the hub. */
  name: string | null | undefined;
  children: ComponentChildren;
}

/**
 * Gives its children that machine's service. Changing the name mounts them anew, since their state was another
 * machine's.
 */
export function OnMachine({ name, children }: Props): JSX.Element {
  return (
    <ServiceContext key={name ?? ""} value={useHub().on(name)}>
      {name ? <Contained name={name}>{children}</Contained> : children}
    </ServiceContext>
  );
}

/** What another machine sends can have any shape. If it cannot be drawn, the rest of the page goes on. */
function Contained({ name, children }: Props & { name: string }): ComponentChildren {
  const [error, retry] = useErrorBoundary((cause) => console.error(cause));
  if (!error) return children;
  return (
    <div class="undrawable">
      <Callout tone="danger">
        {t.remote.undrawable(name)} <InlineButton label={t.remote.retry} onClick={retry} />
      </Callout>
    </div>
  );
}
