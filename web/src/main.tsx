import "./design/design.css";
import { render } from "preact";
import { ROOT } from "./browser/root";
import { followTheme } from "./browser/theme";
import { followVisualViewport } from "./browser/viewport";
import { hostStatus } from "./design/onDemand";
import { followAttention } from "./devices/attention";
import { startNotifications } from "./devices/notifications";
import { followCount } from "./inbox/badge";
import { ServiceContext } from "./service/context";
import { Service } from "./service/Service";
import { App } from "./shell/App";
import { loadWording } from "./wording";

const service = new Service(ROOT);
service.connect();
service.status.subscribe((status) => {
  hostStatus.value = status;
});
followTheme();
followVisualViewport();
followAttention(service);
followCount(service);
startNotifications(service);
const page = (
  <ServiceContext value={service}>
    <App />
  </ServiceContext>
);
loadWording().finally(() => render(page, document.getElementById("app") as HTMLElement));
