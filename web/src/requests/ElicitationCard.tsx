/** What an MCP server asks of the person. The heading and the buttons are ours, and all that is the server's is set apart. */

import "./elicitation.css";
import { ExternalLink, Plug } from "lucide-preact";
import type { JSX } from "preact";
import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Button } from "../design/buttons";
import { Callout } from "../design/Callout";
import { CopyButton } from "../design/CopyButton";
import type { Entry } from "../service/drafts";
import { Target, Visible } from "../text/Visible";
import { t } from "../wording";
import { asText } from "../wording/format";
import { AnswerButton } from "./AnswerButton";
import { type Answering, type CardProps, useAnswering } from "./answering";
import { FormField } from "./FormField";
import { answersOf, faultOf, fieldsOf, formRemarks } from "./forms";
import { Wait } from "./RequestFrame";
import { AnswerStatus } from "./UnsentAnswers";

type Props = CardProps & { answering: Answering };

export function ElicitationCard(props: CardProps): JSX.Element {
  const { tool: server, input } = props.request;
  const answering = useAnswering(props);
  const isAddress = input.mode === "url";
  const heading = useId();
  return (
    <section class="request card elicitation" aria-labelledby={heading}>
      <header class="flex-row">
        <Plug />
        <h2 id={heading}>
          {isAddress ? t.elicitation.addressTitle : t.elicitation.formTitle}{" "}
          <span class="tag mono">
            <Visible text={server} />
          </span>
        </h2>
        <Wait request={props.request} />
      </header>
      <div class="stack">
        <blockquote class="wrapped" dir="auto">
          {typeof input.title === "string" && <strong>{input.title}</strong>}
          <p>{asText(input.message ?? "")}</p>
        </blockquote>
        {isAddress ? <Address {...props} answering={answering} /> : <Form {...props} answering={answering} />}
        <AnswerStatus of={answering} />
      </div>
    </section>
  );
}

function Decline({ answering }: Pick<Props, "answering">): JSX.Element {
  return (
    <AnswerButton of={answering} verdict={{ decision: "deny" }}>
      {t.question.decline}
    </AnswerButton>
  );
}

function Form({ request, answering }: Props): JSX.Element {
  const fields = useMemo(() => fieldsOf(request.input.requested_schema), [request]);
  const entries = answering.draft.entries ?? fields.map(({ initial }) => initial);
  const form = useRef<HTMLFormElement>(null);
  // The faults found at the last Submit. A field's fault is cleared when the field is changed.
  const [faults, setFaults] = useState<string[]>([]);
  const [refusals, setRefusals] = useState(0);
  useLayoutEffect(() => {
    if (refusals) form.current?.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
  }, [refusals]);

  function change(index: number, entry: Entry): void {
    const next = entries.with(index, entry);
    answering.keep({ entries: next, remarks: formRemarks(fields, next) });
    setFaults(faults.map((fault, at) => (at === index ? "" : fault)));
  }

  function submit(event: Event): void {
    event.preventDefault();
    const rows = form.current?.querySelectorAll(".form-field") ?? [];
    // A browser reports half a number or half a date as an empty field.
    const found = fields.map((field, index) =>
      rows[index]?.querySelector("input")?.validity.badInput
        ? t.elicitation.malformed(field.kind)
        : faultOf(field, entries[index] ?? null),
    );
    setFaults(found);
    if (found.some(Boolean)) setRefusals(refusals + 1);
    else answering.answer(event, { decision: "allow", answers: answersOf(fields, entries) });
  }

  return (
    <form ref={form} class="stack" noValidate onSubmit={submit}>
      {fields.length > 0 && (
        <div class="form-fields">
          {fields.map((field, index) => (
            <FormField
              key={field.name}
              field={field}
              entry={entries[index] ?? null}
              fault={faults[index] ?? ""}
              onChange={(entry) => change(index, entry)}
            />
          ))}
        </div>
      )}
      <div class="actions decisions">
        <Button
          tone="primary"
          label={t.question.submit}
          type="submit"
          disabled={answering.disabled}
          onClick={submit}
        />
        <Decline answering={answering} />
        <p class="muted">{t.elicitation.formWhy}</p>
      </div>
    </form>
  );
}

function webAddress(text: string): URL | undefined {
  const address = URL.canParse(text) ? new URL(text) : undefined;
  return address?.protocol === "https:" || address?.protocol === "http:" ? address : undefined;
}

function doubtAbout(address: URL | undefined): string {
  if (!address) return t.elicitation.doubts.notWeb;
  if (address.username || address.password) return t.elicitation.doubts.disguised;
  if (/(^|\.)xn--/.test(address.hostname)) return t.elicitation.doubts.lookalike;
  return address.protocol === "http:" ? t.elicitation.doubts.unencrypted : "";
}

function Address({ request, answering }: Props): JSX.Element {
  const text = asText(request.input.url ?? "");
  const address = webAddress(text);
  const doubt = doubtAbout(address);
  return (
    <>
      <div class="address">
        <Target text={text} />
        <CopyButton text={text} />
      </div>
      {doubt && (
        <Callout tone="warning" urgent={false}>
          {doubt}
        </Callout>
      )}
      <div class="actions decisions">
        {address && (
          <a class="button visit" href={address.href} target="_blank" rel="noopener noreferrer">
            <ExternalLink />
            <span>
              {t.elicitation.open} <strong class="mono">{address.host}</strong>
            </span>
          </a>
        )}
        <AnswerButton of={answering} verdict={{ decision: "allow" }}>
          {t.elicitation.proceed}
        </AnswerButton>
        <Decline answering={answering} />
        <p class="muted">{t.elicitation.addressWhy}</p>
      </div>
    </>
  );
}
