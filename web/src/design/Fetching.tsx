import type { JSX } from "preact";
import { t } from "../wording";
import { hostStatus } from "./onDemand";
import { Loading } from "./Placeholder";

/** Stands in for a part that loads on demand, and says why it does not come if the service is away. */
export function Fetching(): JSX.Element {
  return hostStatus.value === "offline" ? <p class="loading">{t.refusal.unread}</p> : <Loading />;
}
