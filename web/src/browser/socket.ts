/** Opens the websocket of the service that is at that path on the page's host. */
export const socketTo = (root: string): WebSocket =>
  new WebSocket(`${location.origin.replace(/^http/, "ws")}${root}ws`);
