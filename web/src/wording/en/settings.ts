export const settings = {
  serviceSettings: {
    title: "On every device",
    max_sessions: {
      name: "Awake at once",
      hint: "Past this, the run that has rested longest goes to sleep, or a new message waits for a place.",
    },
    idle_timeout: {
      name: "Sleep after",
      hint: "A run that nobody watches, and that has nothing to do, goes to sleep. A message wakes it.",
    },
    request_timeout: {
      name: "Deny a request after",
      hint: "A request that nobody answers is denied. A run that is awake keeps its old delay until it next wakes.",
    },
    continue_after_limit: {
      name: "Go on after a usage limit",
      hint: "A run that reaches a usage limit goes on by itself once it resets, unless its own limits say otherwise.",
    },
    runs: "runs",
    minutes: "min",
    overridden: "Fixed when the service was started, by",
    keptIn: "Kept in",
    save: "Save",
    saved: "Saved",
  },

  preferences: {
    browser: "In this browser",
    theme: "Theme",
    themes: { system: "System", light: "Light", dark: "Dark" },
  },
};
