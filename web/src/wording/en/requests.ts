import type { Grant, RequestOption } from "../../protocol";
import { withoutMcpPrefix } from "../terms";
import { count } from "./figures";

const requestTitles = new Map([
  ["Bash", "Run this command?"],
  ["Edit", "Edit this file?"],
  ["Read", "Read this file?"],
  ["Write", "Write this file?"],
  ["WebFetch", "Fetch this page?"],
  ["WebSearch", "Search the web for this?"],
]);

const shapes = new Map([
  ["email", "Enter an email address."],
  ["uri", "Enter a whole address, such as https://example.com."],
  ["date", "Enter a whole date."],
  ["date-time", "Enter a date and a time."],
  ["integer", "Enter a whole number."],
]);

export const requests = {
  requests: {
    title: (tool: string, replaces: boolean) =>
      replaces ? "Overwrite this file?" : (requestTitles.get(tool) ?? `Use ${withoutMcpPrefix(tool)}?`),
    patchTitles: {
      added: "Write this file?",
      changed: "Edit this file?",
      deleted: "Delete this file?",
      moved: "Move this file?",
    },
    patchTitle: (files: number) => `Change these ${files} files?`,
    announce: (requests: number) => `${count(requests, "request")} to answer`,
    fromAgent: (agent: string) => (agent ? `Subagent: ${agent}` : "Subagent"),
    noDeadline: "Time waited. This request has no deadline",
    expiry: (time: string) => `Time waited. At ${time}, the request is denied`,
    deniedIn: (time: string) => `denied in ${time}`,
    hiddenCharacter: "A character that is normally invisible",
    oldTextHidden: "All that the file now holds will be lost. It is too large to show, or is not UTF-8 text.",
    renewed: "The file has changed since this was first asked. Look again before you answer.",
    leadsTo: "This path follows a link. The file that would be written is",
    raw: "Raw call",
    allow: "Allow",
    always: "Always allow…",
    switchesTo: (mode: string) => `switch to ${mode} mode`,
    deny: "Deny",
    otherOptions: "The agent’s other choices",
    optionKinds: {
      allow_once: "allows once",
      allow_always: "keeps allowing",
      reject_once: "denies",
      reject_always: "keeps denying",
    } satisfies Record<RequestOption["kind"], string>,
    reason: "Reason",
    reasonHint: "Reason (optional)",
    reasonAsMessage: "Reason (sent next)",
    unsent: (choice: string) => `Not sent yet: “${choice}” goes as soon as the service is back.`,
    takeBack: "Take it back",
    givenOffline: (choice: string, subject: string) =>
      `“${choice}”, given offline${subject && ` for “${subject}”`},`,
    tooLate: {
      settled: (answer: string) => `${answer} found its request already settled. The thread says how.`,
      changed: (answer: string) => `${answer} was not applied: the file has changed. Answer again.`,
    },
    undelivered: (answer: string) => `${answer} was not delivered.`,
    alwaysMeans: "“Always” will",
    grants: {
      rule: "stop asking for",
      directory: "give access to",
      mode: "set the mode to",
      option: "choose",
    } satisfies Record<Grant["kind"], string>,
    scopes: {
      session: "for this session",
      project: "in this project",
      shared: "in this project, for everyone",
      user: "in all your projects",
    } satisfies Record<Grant["scope"], string>,
  },

  plan: {
    title: "Go ahead with this plan?",
    missing: "The agent wants to leave Plan mode, and has written no plan.",
    approve: "Approve",
    thenIn: "then",
    nextMode: "Mode after approval",
    feedback: "Feedback",
    feedbackHint: "What to change",
    sendBack: "Send back",
  },

  elicitation: {
    formTitle: "An MCP server asks you for details",
    addressTitle: "An MCP server asks you to visit a page",
    formWhy: "The server wrote this form, and gets your answers. Enter no password or key.",
    addressWhy: "The server chose this address. Continue once you have done what the page asks.",
    open: "Open",
    proceed: "Continue",
    doubts: {
      notWeb: "This is not a web address, so it is not a link.",
      disguised: "What comes before the @ is not the site. Check the name on the button.",
      lookalike: "The site’s name has letters that can imitate another’s. Check the name on the button.",
      unencrypted: "This address is not encrypted.",
    },
    required: "required",
    noChoice: "Choose…",
    yes: "yes",
    no: "no",
    remark: (label: string, answer: string) => `${label}: ${answer}`,
    missing: "This is required.",
    malformed: (kind: string) => shapes.get(kind) ?? "Enter a number.",
    atLeast: {
      value: (least: number) => `Enter ${least} or more.`,
      length: (least: number) => `Enter at least ${count(least, "character")}.`,
      choices: (least: number) => `Choose at least ${least}.`,
    },
    atMost: {
      value: (most: number) => `Enter ${most} or less.`,
      length: (most: number) => `Enter at most ${count(most, "character")}.`,
      choices: (most: number) => `Choose at most ${most}.`,
    },
  },

  question: {
    label: "Question",
    title: (questions: number) => `Claude has ${questions} questions`,
    steps: "Steps",
    several: "Choose one or more.",
    other: "Something else",
    decline: "Decline",
    submit: "Submit",
    reopen: "Answer",
  },
};
