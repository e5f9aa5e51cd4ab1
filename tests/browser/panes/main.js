// A page for test_two_services.py alone: the real components, mounted once for each pane that the test asks for.

import "../../../web/src/design/design.css";
import "../../../web/src/shell/shell.css";
import { h, render } from "preact";
import { HubContext, ServiceContext } from "../../../web/src/service/context";
import { Hub } from "../../../web/src/service/Hub";
import { Session } from "../../../web/src/session/Session";

const services = new Map();

function serviceAt(root) {
  if (!services.has(root)) {
    services.set(root, new Hub(root));
    services.get(root).connect();
  }
  return services.get(root);
}

function Pane({ name, root, run }) {
  const value = serviceAt(root);
  const session = h(HubContext, { value }, h(ServiceContext, { value }, h(Session, { id: run, session: null })));
  return h("div", { id: name, style: { display: "flex", flex: 1, minWidth: 0 } }, session);
}

const app = document.getElementById("app");
app.style.flexDirection = "row";
window.showPanes = (panes) => render(panes.map((pane) => h(Pane, { key: pane.name, ...pane })), app);
