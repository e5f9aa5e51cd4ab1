/** How each common tool is drawn. Any other gets the plain card. */

import {
  Bot,
  ClipboardList,
  FileDiff,
  FilePen,
  FilePlus,
  FileText,
  Globe,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestionMark,
  NotebookPen,
  Search,
  ShieldCheck,
  Sparkles,
  SquareTerminal,
  Wrench,
} from "lucide-preact";

import { createContext, type FunctionComponent, h, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Tool } from "../protocol";
import { firstLineOf } from "../text/firstLine";
import { t } from "../wording";
import { EditBody, linesWritten, namesPatched, PatchBody, ReadBody, SearchBody, ShellBody } from "./files";
import { type BodyProps, listIn, PlainBody, stringIn } from "./plain";
import { PlanBody, QuestionBody, TodosBody, WebBody } from "./prose";

/** Routine work, of which a stretch folds to one line. */
export type Chore = "read" | "search" | "fetch" | "task";

interface Kind {
  Icon: LucideIcon;
  Body(props: BodyProps): JSX.Element;
  /** Whether the card unfolds by itself once the call has succeeded. */
  unfolds?: true;
  /** Whether it has a frame even when folded. The other calls are plain lines. */
  standsOut?: true;
  chore?: Chore;
  /** Whether its text is the path of a file. */
  namesFile?: true;
  /** Words for its heading, in place of a path or a command. */
  caption?(call: Tool): string;
  /** How much it did, for its heading once it has succeeded. */
  size?(call: Tool): string;
}

/** Draws a subagent's track. It comes by context, since the track is drawn by `thread/`, which imports this folder. */
export const TrackView = createContext<FunctionComponent<BodyProps>>(PlainBody);

const AgentBody = (props: BodyProps): JSX.Element => h(useContext(TrackView), props);

const titleOfPlan = ({ input }: Tool): string => firstLineOf(stringIn(input, "plan"));
const updateOf = ({ input }: Tool): string =>
  `#${stringIn(input, "taskId")} ${t.tasks.status(stringIn(input, "status"))}`;

function headersOf({ input }: Tool): string {
  const headers = listIn(input, "questions").map((each) => stringIn(each, "header"));
  return headers.join(", ");
}

const KINDS: Record<string, Partial<Kind>> = {
  Bash: { Icon: SquareTerminal, Body: ShellBody },
  Read: { Icon: FileText, Body: ReadBody, chore: "read", namesFile: true },
  Write: {
    Icon: FilePlus,
    Body: EditBody,
    unfolds: true,
    standsOut: true,
    size: linesWritten,
    namesFile: true,
  },
  Edit: { Icon: FilePen, Body: EditBody, unfolds: true, standsOut: true, namesFile: true },
  MultiEdit: { Icon: FilePen, Body: EditBody, unfolds: true, standsOut: true, namesFile: true },
  Patch: { Icon: FileDiff, Body: PatchBody, unfolds: true, standsOut: true, caption: namesPatched },
  Grep: { Icon: Search, Body: SearchBody, chore: "search" },
  Glob: { Icon: Search, Body: SearchBody, chore: "search" },
  WebFetch: { Icon: Globe, Body: WebBody, chore: "fetch" },
  Network: { Icon: Globe },
  WebSearch: { Icon: Globe, Body: WebBody, chore: "search" },
  Agent: { Icon: Bot, Body: AgentBody, caption: (call) => call.text, standsOut: true },
  Task: { Icon: Bot, Body: AgentBody, caption: (call) => call.text, standsOut: true },
  Subagent: { Icon: Bot, caption: (call) => stringIn(call.input, "description"), standsOut: true },
  AskUserQuestion: {
    Icon: MessageCircleQuestionMark,
    Body: QuestionBody,
    unfolds: true,
    caption: headersOf,
    standsOut: true,
  },
  ExitPlanMode: { Icon: ClipboardList, Body: PlanBody, caption: titleOfPlan, standsOut: true },
  TodoWrite: { Icon: ListChecks, Body: TodosBody, chore: "task" },
  TaskCreate: { Icon: ListChecks, caption: (call) => stringIn(call.input, "subject"), chore: "task" },
  TaskUpdate: { Icon: ListChecks, caption: updateOf, chore: "task" },
  NotebookEdit: { Icon: NotebookPen, standsOut: true, namesFile: true },
  Skill: { Icon: Sparkles },
  EnterPlanMode: { Icon: ClipboardList },
  TaskGet: { Icon: ListChecks, chore: "task" },
  ToolSearch: { Icon: Search, chore: "search" },
  TaskList: { Icon: ListChecks, chore: "task" },
  Terminal: { Icon: SquareTerminal },
  Trust: { Icon: ShieldCheck },
};

export const kindOf = (tool: string): Kind => ({ Icon: Wrench, Body: PlainBody, ...KINDS[tool] });
