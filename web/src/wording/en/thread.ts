import type { Turn } from "../../protocol";
import { glossary, type Sentence, withoutMcpPrefix } from "../terms";
import { bytes, count, duration, formats, number } from "./figures";

const toolNames = glossary({
  AskUserQuestion: "Question",
  EnterPlanMode: "Plan mode",
  ExitPlanMode: "Plan",
  Task: "Agent",
  TaskCreate: "New task",
  TaskUpdate: "Task",
  TodoWrite: "Tasks",
});

export const thread = {
  thread: {
    label: "Conversation",
    earlier: "Show earlier",
    later: "Show later",
    toEnd: "Latest",
    reasoning: "Reasoning",
    images: (images: number) => count(images, "image"),
    replacedUnknown: "This replaced an existing file, whose former text cannot be shown.",
    fates: { added: "new", deleted: "deleted", moved: "moved" },
    emptyFile: "Empty",
    lines: (lines: number) => count(lines, "line"),
    unchangedLines: (lines: number) => count(lines, "unchanged line"),
    moreLines: (lines: number) => `Show more (${count(lines, "line")} left)`,
    readWhole: { input: "Read the whole input", result: "Read the whole result" },
    brief: (type: string) => (type ? `Brief for ${type}` : "Brief"),
    track: (description: string) => `Track: ${description}`,
    unanswered: "Not answered",
    toolName: (tool: string) => withoutMcpPrefix(toolNames(tool)),
    new: "New",
    scheduled: "Scheduled",
    steered: "Sent during the turn",
    chores: {
      read: (files: number) => `${count(files, "file")} read`,
      search: (searches: number) => `${number(searches)} ${searches === 1 ? "search" : "searches"}`,
      fetch: (pages: number) => `${count(pages, "page")} fetched`,
      task: (updates: number) => count(updates, "task update"),
    },
    turn: {
      took: (seconds: number) => duration(Math.max(seconds, 0.1)),
      ended: (moment: string) => `Ended ${moment}`,
      cost: (dollars: number) => (dollars < 0.01 ? `< ${formats.dollars(0.01)}` : formats.dollars(dollars)),
      costHint: "The agent's own estimate for this turn, at API prices",
      changed: (files: number) => `${count(files, "file")} changed`,
      byTask: "Woken by background work:",
      byTimer: "Woken by a timer:",
    },
    progress: {
      asking: "waits for you",
      running: "running",
      done: "done",
      failed: "error",
      denied: "not run",
      interrupted: "interrupted",
      unfinished: "no result",
      ended: "ended",
    },
    rewind: "Fork or rewind from here",
  },

  output: {
    none: "No output.",
    start: "Start",
    previous: "Previous part",
    next: "Next part",
    end: "End",
    position: "Position",
    place: (read: number, size: number) => `${bytes(read)} of ${bytes(size)}`,
    save: "Save as a file",
    exit: (code: number) => `exit ${code}`,
  },

  images: {
    attached: "Attached images",
    nth: (place: number) => `Image ${place}`,
    remove: (place: number) => `Remove image ${place}`,
    enlarge: "Enlarge",
    lost: "This image cannot be shown.",
    tooLarge: (name: string, size: number, most: number) =>
      `${name} weighs ${bytes(size)}, over the limit of ${bytes(most)}`,
    damaged: (name: string) => `${name} cannot be read as an image`,
    tooMany: (most: number) => `one message takes ${bytes(most)} of images at most`,
    notKept: "the browser did not keep it; attach it again",
  },

  notices: {
    cleared: "Conversation cleared. The previous session stays in its project.",
    hook: (name: string) => `Hook ${name}`,
    hookFailed: (name: string) => `Hook ${name} failed`,
    attached: (name: string) => `Attached ${name}`,
    interrupted: "Interrupted",
    compacted: "Conversation compacted",
    damaged: "A damaged line of the transcript was skipped.",
    spendingCap: "Stopped here: the run has reached its spending cap.",
    afterError: "The run goes on: send a message to try again.",
    cliSaid: (text: string, agent: string) => `${agent} said: ${text}`,
    noCredentials: [
      "**Claude Code has no usable credentials.** Établi has no sign-in of its own. To use an API key, add it " +
        "to `~/.claude/settings.json` on the machine where Établi runs:",
      '```\n{ "env": { "ANTHROPIC_API_KEY": "your key" } }\n```',
      "Then stop this run and resume it. Credentials that you set up with `claude` in a terminal are used " +
        "too, within [Anthropic's terms](https://code.claude.com/docs/en/legal-and-compliance).",
    ].join("\n\n"),
    timerFired: (prompt: string) => `A timer fired: ${prompt}`,
  },

  activity: {
    starting: "Starting",
    ...({
      requesting: () => "Requesting",
      thinking: (tokens) => (tokens ? `Thinking, ${count(Number(tokens), "token")}` : "Thinking"),
      writing: () => "Writing",
      tools: () => "Using tools",
      working: () => "Working",
      compacting: () => "Compacting the conversation",
      retrying: (cause) => `Retrying after an API error: ${cause}`,
    } as Record<Turn["phase"], Sentence>),
  },

  decisions: {
    answers: {
      allow: "Allowed",
      always: "Always allowed",
      deny: "Denied",
      expired: "Denied: nobody answered",
      keyboard: "Answered in the terminal",
    },
    answered: "Answered",
    from: (device: string) => (device === "etabli" ? "command line" : device),
    quoted: (words: string) => `“${words}”`,
  },
};
