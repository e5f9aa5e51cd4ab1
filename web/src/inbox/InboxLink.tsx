import { ChevronLeft } from "lucide-preact";
import type { JSX } from "preact";
import { placeAddress, route } from "../browser/routing";
import { IconLink } from "../design/buttons";
import { useHub } from "../service/context";
import { needsPerson } from "../service/standing";
import { t } from "../wording";

/** On a narrow screen, the link back to the list of runs. It counts the other runs that need the person. */
export function InboxLink({ caption }: { caption?: string }): JSX.Element {
  const { everywhere, stuckSchedules } = useHub();
  const here = route.value;
  const others = (everywhere.runs.value ?? []).filter(
    (run) => needsPerson(run) && !(here.screen === "session" && here.run === run.run),
  );
  const needing = others.length + stuckSchedules.value;
  return (
    <IconLink
      tone={others.some((run) => run.asking[0]) ? "back warning" : "back"}
      icon={ChevronLeft}
      caption={caption}
      href={placeAddress("home")}
      label={needing ? `${t.bar.home}, ${t.inbox.needing(needing)}` : t.bar.home}
      count={needing}
    />
  );
}
