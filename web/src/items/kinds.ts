/** How each common tool is drawn. Any other gets the plain card. */

import { createContext, h, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Tool } from "../protocol";
import { firstLineOf } from "../text/firstLine";
import { t } from "../wording";
import { EditBody, ReadBody, SearchBody, ShellBody } from "./files";
import { type BodyProps, listIn, PlainBody, stringIn } from "./plain";
import { PlanBody, QuestionBody, TodosBody, WebBody } from "./prose";

interface Kind {
  Body(props: BodyProps): JSX.Element;
  /** Whether the card unfolds by itself once the call has succeeded. */
  unfolds?: true;
  /** Words for its heading, in place of a path or a command. */
  caption?(call: Tool): string;
}

/** Draws a subagent's track. A track holds items in its turn, so the thread supplies this from above. */
export const TrackView = createContext(PlainBody);

const AgentBody = (props: BodyProps): JSX.Element => h(useContext(TrackView), props);

export function kindOf(tool: string): Kind {
  switch (tool) {
    case "Bash":
      return { Body: ShellBody };
    case "Read":
      return { Body: ReadBody };
    case "Write":
      return { Body: EditBody };
    case "Edit":
    case "MultiEdit":
      return { Body: EditBody, unfolds: true };
    case "Grep":
    case "Glob":
      return { Body: SearchBody };
    case "WebFetch":
    case "WebSearch":
      return { Body: WebBody };
    case "Agent":
    case "Task":
      return { Body: AgentBody, caption: (call) => call.text };
    case "AskUserQuestion":
      return {
        Body: QuestionBody,
        unfolds: true,
        caption: (call) =>
          listIn(call.input, "questions")
            .map((each) => stringIn(each, "header"))
            .join(", "),
      };
    case "ExitPlanMode":
      return { Body: PlanBody, caption: (call) => firstLineOf(stringIn(call.input, "plan")) };
    case "TodoWrite":
      return { Body: TodosBody };
    case "TaskCreate":
      return { Body: PlainBody, caption: (call) => stringIn(call.input, "subject") };
    case "TaskUpdate":
      return {
        Body: PlainBody,
        caption: ({ input }) => `#${stringIn(input, "taskId")} ${t.tasks.status(stringIn(input, "status"))}`,
      };
    default:
      return { Body: PlainBody };
  }
}
