/** How each common tool is drawn. Any other gets the plain card. */

import {
  Bot,
  ClipboardList,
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

import { createContext, h, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Tool } from "../protocol";
import { firstLineOf } from "../text/firstLine";
import { t } from "../wording";
import { EditBody, ReadBody, SearchBody, ShellBody } from "./files";
import { type BodyProps, listIn, PlainBody, stringIn } from "./plain";
import { PlanBody, QuestionBody, TodosBody, WebBody } from "./prose";

interface Kind {
  Icon: LucideIcon;
  Body(props: BodyProps): JSX.Element;
  /** Whether the card unfolds by itself once the call has succeeded. */
  unfolds?: true;
  /** Words for its heading, in place of a path or a command. */
  caption?(call: Tool): string;
}

/** Draws a subagent's track. A track holds items in its turn, so the thread supplies this from above. */
export const TrackView = createContext(PlainBody);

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
  Read: { Icon: FileText, Body: ReadBody },
  Write: { Icon: FilePlus, Body: EditBody },
  Edit: { Icon: FilePen, Body: EditBody, unfolds: true },
  MultiEdit: { Icon: FilePen, Body: EditBody, unfolds: true },
  Grep: { Icon: Search, Body: SearchBody },
  Glob: { Icon: Search, Body: SearchBody },
  WebFetch: { Icon: Globe, Body: WebBody },
  WebSearch: { Icon: Globe, Body: WebBody },
  Agent: { Icon: Bot, Body: AgentBody, caption: (call) => call.text },
  Task: { Icon: Bot, Body: AgentBody, caption: (call) => call.text },
  AskUserQuestion: { Icon: MessageCircleQuestionMark, Body: QuestionBody, unfolds: true, caption: headersOf },
  ExitPlanMode: { Icon: ClipboardList, Body: PlanBody, caption: titleOfPlan },
  TodoWrite: { Icon: ListChecks, Body: TodosBody },
  TaskCreate: { Icon: ListChecks, caption: (call) => stringIn(call.input, "subject") },
  TaskUpdate: { Icon: ListChecks, caption: updateOf },
  NotebookEdit: { Icon: NotebookPen },
  Skill: { Icon: Sparkles },
  EnterPlanMode: { Icon: ClipboardList },
  TaskList: { Icon: ListChecks },
  Terminal: { Icon: SquareTerminal },
  Trust: { Icon: ShieldCheck },
};

export const kindOf = (tool: string): Kind => ({ Icon: Wrench, Body: PlainBody, ...KINDS[tool] });
