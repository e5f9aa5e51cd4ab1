import "./design/design.css";
import { render } from "preact";
import { ROOT } from "./browser/root";
import { followTheme } from "./browser/theme";
import { followVisualViewport } from "./browser/viewport";
import { hostStatus } from "./design/onDemand";
import { followAttention } from "./devices/attention";
import { startNotifications } from "./devices/notifications";
import { followCount } from "./inbox/badge";
import { HubContext, ServiceContext } from "./service/context";
import { Hub } from "./service/Hub";
import { App, prefetchScreens } from "./shell/App";
import { loadWording } from "./wording";

const hub = new Hub(ROOT);
hub.connect();
hub.status.subscribe((status) => {
  hostStatus.value = status;
});
followTheme();
followVisualViewport();
followAttention(hub);
followCount(hub);
startNotifications(hub);
const page = (
  <HubContext value={hub}>
    <ServiceContext value={hub}>
      <App />
    </ServiceContext>
  </HubContext>
);
loadWording().finally(() => {
  prefetchScreens();
  render(page, document.getElementById("app") as HTMLElement);
});
