import type { JSX } from "preact";
import { hostStatus } from "../design/onDemand";
import { Loading } from "../design/Placeholder";
import { t } from "../wording";

export function Fetching(): JSX.Element {
  return hostStatus.value === "online" ? <Loading /> : <p class="loading">{t.failures.offline("")}</p>;
}
