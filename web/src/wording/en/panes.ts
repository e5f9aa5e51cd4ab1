import { count } from "./figures";

export const panes = {
  panes: {
    title: "Panes",
    names: { changes: "Changes", files: "Files", shell: "Shell", preview: "Preview" },
    conflicts: "Conflicts",
    close: "Close the pane",
    width: "Width of the pane",
    back: (requests: number) =>
      requests ? `Back to the conversation, ${count(requests, "request")}` : "Back to the conversation",
    showPort: (port: number) => `Preview port ${port}`,
  },
};
