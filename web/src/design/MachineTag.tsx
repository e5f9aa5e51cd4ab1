import { Server, ServerOff } from "lucide-preact";
import type { JSX } from "preact";
import { useHub } from "../service/context";
import { t } from "../wording";

interface Props {
  name: string | null | undefined;
  /** What parts it from the text that follows. It goes with the tag. */
  after?: string;
}

/** Names the machine that something is on. What is on the hub has no tag. */
export function MachineTag({ name, after }: Props): JSX.Element | null {
  const state = useHub().machineNamed(name)?.state;
  if (!name) return null;
  const Icon = state === "connected" ? Server : ServerOff;
  return (
    <>
      <span class="machine-tag" title={t.remote.on(name)}>
        <Icon /> <span class="ellipsis">{name}</span>
      </span>
      {after}
    </>
  );
}
