import "./question.css";
import { Check, MessageCircleQuestionMark } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { preferences } from "../browser/storage";
import { Button } from "../design/buttons";
import { Dialog } from "../design/Dialog";
import type { Choice } from "../service/drafts";
import { Sketch } from "../text/Sketch";
import { t } from "../wording";
import { AnswerButton } from "./AnswerButton";
import { type CardProps, useAnswering } from "./answering";
import { answerOf, NO_CHOICE, type Question, remarksOf, withOption, withOther } from "./questions";
import { Wait } from "./RequestFrame";
import { AnswerStatus } from "./UnsentAnswers";

/** A dialog would take the keys from under someone who is in the middle of a sentence, or in a terminal. */
function isWriting(): boolean {
  const field = document.activeElement;
  if (field?.closest(".xterm")) return true;
  return (field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement) && field.value !== "";
}

/** Reads an answer in progress that an earlier version stored, under one key for all requests. */
function keptEarlier<Value>(key: string, request: string): Value | undefined {
  const kept = preferences.load<{ owner: string; value: Value }>(key);
  return kept?.owner === request ? kept.value : undefined;
}

/** A question's dialog, and a one-line card that reopens it. Only the `first` question opens its dialog by itself. */
export function QuestionCard(props: CardProps & { first: boolean }): JSX.Element {
  const questions = props.request.input.questions as Question[];
  const answering = useAnswering(props);
  const { draft, keep, disabled, answer } = answering;
  const [chosenOpen, setOpen] = useState<boolean | undefined>(undefined);
  const opensByItself = useMemo(() => props.first && !isWriting(), [props.first]);
  const choices =
    draft.choices ??
    keptEarlier<Choice[]>("questionChoices", draft.request) ??
    questions.map(() => NO_CHOICE);
  const answered = choices.map((choice) => answerOf(choice).length > 0);
  const furthest = answered.includes(false) ? answered.indexOf(false) : questions.length - 1;
  const step = Math.min(draft.step ?? keptEarlier<number>("questionStep", draft.request) ?? 0, furthest);
  const isOpen = chosenOpen ?? opensByItself;
  const question = questions[step] as Question;
  const isLast = step === questions.length - 1;
  const mayGoOn = isLast ? answered.every(Boolean) : answered[step];

  function moveTo(step: number, chosen = choices): void {
    keep({ step, choices: chosen, remarks: remarksOf(questions, chosen) });
  }

  function goOn(event: Event): void {
    event.preventDefault();
    if (!mayGoOn) return;
    const entries = questions.map((each, index) => [each.question, answerOf(choices[index] as Choice)]);
    if (isLast) answer(event, { decision: "allow", answers: Object.fromEntries(entries) });
    else moveTo(step + 1);
  }

  const footer = (
    <>
      <AnswerButton of={answering} verdict={{ decision: "deny" }} tone="quiet decline">
        {t.question.decline}
      </AnswerButton>
      {step > 0 && <Button label={t.common.back} onClick={() => moveTo(step - 1)} />}
      <Button
        tone="primary"
        label={isLast ? t.question.submit : t.common.next}
        type="submit"
        form={props.request.id}
        disabled={disabled || !mayGoOn}
        onClick={goOn}
      />
    </>
  );

  return (
    <>
      <section class="request card reminder flex-row" aria-label={t.question.label}>
        <MessageCircleQuestionMark />
        <span class="ellipsis">{question.question}</span>
        <Wait request={props.request} />
        <Button tone="primary" label={t.question.reopen} onClick={() => setOpen(true)} />
      </section>
      {!isOpen && <AnswerStatus of={answering} />}
      {isOpen && (
        <Dialog
          title={questions.length > 1 ? t.question.title(questions.length) : question.header}
          footer={footer}
          onClose={() => setOpen(false)}
        >
          {questions.length > 1 && (
            <ol class="steps plain-list" aria-label={t.question.steps}>
              {questions.map((each, index) => (
                <li key={each.question}>
                  <button
                    type="button"
                    class="flex-row"
                    aria-current={index === step ? "step" : undefined}
                    disabled={index > furthest}
                    onClick={() => moveTo(index)}
                  >
                    <span>{answered[index] ? <Check /> : index + 1}</span> {each.header}
                  </button>
                </li>
              ))}
            </ol>
          )}
          <form id={props.request.id} onSubmit={goOn}>
            <Options
              key={step}
              question={question}
              choice={choices[step] as Choice}
              onChange={(choice) => moveTo(step, choices.with(step, choice))}
            />
          </form>
          <AnswerStatus of={answering} />
        </Dialog>
      )}
    </>
  );
}

interface OptionsProps {
  question: Question;
  choice: Choice;
  onChange(choice: Choice): void;
}

function Options({ question, choice, onChange }: OptionsProps): JSX.Element {
  const fieldset = useRef<HTMLFieldSetElement>(null);
  // Each new step takes the focus. The first cannot, since the dialog is not open yet, and its heading gets it
  // instead.
  useLayoutEffect(() => fieldset.current?.focus(), []);
  return (
    <fieldset class="options stack" ref={fieldset} tabIndex={-1}>
      <legend class="wrapped">
        {question.question} {question.multiSelect && <span class="muted">{t.question.several}</span>}
      </legend>
      {question.options.map(({ label, description, preview }) => (
        <label key={label}>
          <input
            {...(question.multiSelect ? { type: "checkbox" } : { type: "radio" })}
            name="option"
            checked={choice.labels.includes(label)}
            onChange={() => onChange(withOption(question, choice, label))}
          />
          <strong>{label}</strong>
          {description && <span class="muted">{description}</span>}
          {preview && (
            <span class="preview mono" tabIndex={0}>
              <Sketch text={preview} />
            </span>
          )}
        </label>
      ))}
      <input
        class="field"
        aria-label={t.question.other}
        placeholder={t.question.other}
        value={choice.other}
        onInput={(event) => onChange(withOther(question, choice, event.currentTarget.value))}
      />
    </fieldset>
  );
}
