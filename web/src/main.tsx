import "./design/design.css";
import { render } from "preact";
import { ROOT } from "./browser/root";
import { followTheme } from "./browser/theme";
import { followVisualViewport } from "./browser/viewport";
import { hostStatus } from "./design/onDemand";
import { followAttention } from "./devices/attention";
import { startNotifications } from "./devices/notifications";
import { firstSocket } from "./early";
import { followCount } from "./inbox/badge";
import { HubContext, ServiceContext } from "./service/context";
import { Hub } from "./service/Hub";
import { App, prefetchScreens } from "./shell/App";
import { loadWording } from "./wording";

async function start(): Promise<void> {
  const hub = new Hub(ROOT);
  hub.offerSocket(firstSocket);
  hub.connect();
  hub.status.subscribe((status) => {
    hostStatus.value = status;
  });
  followTheme();
  followVisualViewport();
  followAttention(hub);
  followCount(hub);
  startNotifications(hub);
  // Without its language, the page is drawn in English.
  await loadWording().catch(() => {});
  prefetchScreens();
  const page = (
    <HubContext value={hub}>
      <ServiceContext value={hub}>
        <App />
      </ServiceContext>
    </HubContext>
  );
  render(page, document.getElementById("app") as HTMLElement);
}

// Not from the module's top level: a socket notes the stack that opens it, for which V8 would parse all the script again.
queueMicrotask(start);
