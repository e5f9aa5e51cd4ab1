import { Inbox } from "lucide-preact";
import type { JSX } from "preact";
import { placeAddress, route } from "../browser/routing";
import { IconLink } from "../design/buttons";
import { useService } from "../service/context";
import { t } from "../wording";

/** Shown when something waits that is not on this screen. */
export function InboxLink(): JSX.Element | null {
  const { runList, requests } = useService();
  const here = route.value;
  const shown =
    here.screen === "session" ? runList.value?.runs.find(({ run }) => run === here.run) : undefined;
  if (requests.count.value === (shown?.asking.length ?? 0)) return null;
  const label = `${t.inbox.title}, ${t.requests.announce(requests.count.value)}`;
  return (
    <IconLink
      tone="warning"
      icon={Inbox}
      href={placeAddress("home")}
      label={label}
      count={requests.count.value}
    />
  );
}
