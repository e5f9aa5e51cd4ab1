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

const ICONS = new Map<string, LucideIcon>([
  ["Agent", Bot],
  ["AskUserQuestion", MessageCircleQuestionMark],
  ["Bash", SquareTerminal],
  ["Edit", FilePen],
  ["ExitPlanMode", ClipboardList],
  ["Glob", Search],
  ["Grep", Search],
  ["MultiEdit", FilePen],
  ["NotebookEdit", NotebookPen],
  ["Skill", Sparkles],
  ["EnterPlanMode", ClipboardList],
  ["TaskCreate", ListChecks],
  ["TaskList", ListChecks],
  ["TaskUpdate", ListChecks],
  ["TodoWrite", ListChecks],
  ["Read", FileText],
  ["Task", Bot],
  ["Terminal", SquareTerminal],
  ["Trust", ShieldCheck],
  ["WebFetch", Globe],
  ["WebSearch", Globe],
  ["Write", FilePlus],
]);

export function toolIcon(tool: string): LucideIcon {
  return ICONS.get(tool) ?? Wrench;
}
