/** The cards of the tools whose content is meant for people: pages, questions, plans and task lists. */

import type { JSX } from "preact";
import { CallInput } from "../text/CallInput";
import { Markdown } from "../text/Markdown";
import { t } from "../wording";
import { type BodyProps, hasWholeResult, listIn, Result, ResultIfNotable, stringIn } from "./plain";
import { TaskList } from "./TaskList";

export function WebBody({ call }: BodyProps): JSX.Element {
  return (
    <>
      <CallInput tool={call.tool} input={call.input} />
      {hasWholeResult(call) ? (
        <div class="excerpt" tabIndex={0}>
          <Markdown text={call.result} />
        </div>
      ) : (
        <Result call={call} />
      )}
    </>
  );
}

export function QuestionBody({ call }: BodyProps): JSX.Element {
  return (
    <>
      <dl class="answers stack">
        {listIn(call.input, "questions").map((question) => {
          const asked = stringIn(question, "question");
          const options = listIn(question, "options").map((option) => stringIn(option, "label"));
          const answer = stringIn(call.answers, asked);
          return (
            <div key={asked} class="wrapped">
              <dt class="muted">{asked}</dt>
              <dd class={answer ? "given" : undefined}>
                {answer || (call.answers ? t.thread.unanswered : options.join(" · "))}
              </dd>
            </div>
          );
        })}
      </dl>
      {!call.answers && <Result call={call} />}
    </>
  );
}

export function PlanBody({ call }: BodyProps): JSX.Element {
  const plan = stringIn(call.input, "plan");
  return (
    <>
      {plan && <Markdown text={plan} />}
      {plan ? <ResultIfNotable call={call} /> : <Result call={call} />}
    </>
  );
}

export function TodosBody({ call }: BodyProps): JSX.Element {
  const tasks = listIn(call.input, "todos").map((todo, index) => ({
    id: String(index),
    subject: stringIn(todo, "content"),
    status: stringIn(todo, "status"),
    active_form: stringIn(todo, "activeForm"),
  }));
  return (
    <>
      <TaskList tasks={tasks} />
      <ResultIfNotable call={call} />
    </>
  );
}
