import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { navigate, runAddress } from "../browser/routing";
import { useTitle } from "../design/useTitle";
import { useFeed } from "../service/context";
import { Session } from "../session/Session";
import { folderName } from "../wording/format";

/** The run that the tab's address names. The address and the title follow it. */
export function RunScreen({ id, session }: { id: string; session: string | null }): JSX.Element {
  const run = useFeed(id).state.value?.run.value;
  const address = run && runAddress(run);
  useEffect(() => void (address && navigate(address, { replace: true })), [address]);
  useTitle(run && folderName(run.cwd));
  return <Session id={id} session={session} />;
}
