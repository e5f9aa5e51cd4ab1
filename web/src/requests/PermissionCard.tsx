import type { JSX } from "preact";
import { Callout } from "../design/Callout";
import { Fold } from "../design/Fold";
import type { Grant, PendingRequest } from "../protocol";
import { CallInput } from "../text/CallInput";
import { fateOf, patchedFiles } from "../text/patch";
import { Target, Visible } from "../text/Visible";
import { t } from "../wording";
import { asText } from "../wording/format";
import { AnswerButton } from "./AnswerButton";
import { type CardProps, useAnswering } from "./answering";
import { Denial } from "./Denial";
import { OtherOptions } from "./OtherOptions";
import { RequestFrame } from "./RequestFrame";
import { AnswerStatus } from "./UnsentAnswers";

export function PermissionCard(props: CardProps): JSX.Element {
  const { tool, input, target, always, reason, overwrites, replaces, renewed, leads_to } = props.request;
  const { crosses, options = [] } = props.request;
  const crossing =
    crosses && t.sandbox.cards[tool === "Network" ? "host" : crosses === "host" ? "page" : "outside"];
  const answering = useAnswering(props);
  const description = tool === "Bash" && typeof input.description === "string" ? input.description : "";
  const mode = always.find((grant) => grant.kind === "mode");

  return (
    <RequestFrame request={props.request} title={crossing?.title ?? titleOf(props.request)}>
      {crosses === "sandbox" && tool !== "Bash" && <p>{titleOf(props.request)}</p>}
      {target && <Target text={asText(input[target])} />}
      {crossing && (
        <Callout tone="warning" urgent={false}>
          {crossing.warning}
        </Callout>
      )}
      {leads_to && (
        <Callout tone="warning">
          {t.requests.leadsTo}{" "}
          <strong class="mono">
            <Visible text={leads_to} />
          </strong>
        </Callout>
      )}
      {/* Keyed, so that each change is said anew. */}
      {renewed && (
        <Callout key={props.request.id} tone="warning">
          {t.requests.renewed}
        </Callout>
      )}
      {description && <p class="muted wrapped">{description}</p>}
      {overwrites && replaces === null && <p class="muted">{t.requests.oldTextHidden}</p>}
      <CallInput
        tool={tool}
        input={input}
        shown={[target ?? "", description && "description", crosses ? "dangerouslyDisableSandbox" : ""]}
        replaces={replaces}
      />
      {reason && <p class="muted wrapped">{t.told(reason)}</p>}
      <Fold label={t.requests.raw}>
        <pre class="output" tabIndex={0}>
          <Visible text={asText({ tool, input })} />
        </pre>
      </Fold>
      {/* Last and never pinned, so that they cannot be reached with part of the target unseen. */}
      <div class="actions decisions">
        {(options.length === 0 || options.some(({ kind }) => kind === "allow_once")) && (
          <AnswerButton of={answering} verdict={{ decision: "allow" }}>
            {t.requests.allow}
          </AnswerButton>
        )}
        {always.length > 0 && (
          <AnswerButton
            of={answering}
            verdict={{ decision: "always" }}
            tone="always"
            aria-describedby={`grants-${props.request.id}`}
          >
            {t.requests.always} {mode && <span class="muted">{t.requests.switchesTo(modeName(mode))}</span>}
          </AnswerButton>
        )}
        <Denial
          words={{ field: t.requests.reason, hint: t.requests.reasonHint, button: t.requests.deny }}
          answering={answering}
        />
      </div>
      {always.length > 0 && <Grants id={`grants-${props.request.id}`} grants={always} />}
      <OtherOptions request={props.request} answering={answering} />
      <AnswerStatus of={answering} />
    </RequestFrame>
  );
}

function titleOf({ tool, input, overwrites }: PendingRequest): string {
  const files = patchedFiles(tool, input);
  const count = new Set(files.map(({ path }) => path)).size;
  if (!files[0]) return t.requests.title(tool, overwrites);
  return count > 1 ? t.requests.patchTitle(count) : t.requests.patchTitles[fateOf(files[0])];
}

function modeName(grant: Grant): string {
  return t.modes[grant.value as keyof typeof t.modes].name;
}

function Grants({ id, grants }: { id: string; grants: Grant[] }): JSX.Element {
  return (
    <p id={id} class="grants muted">
      {t.requests.alwaysMeans}{" "}
      {grants.map((grant, index) => (
        <span key={grant.value}>
          {index > 0 && t.common.listSeparator}
          {t.requests.grants[grant.kind]}{" "}
          {grant.kind === "mode" ? modeName(grant) : <Granted grant={grant} />}
          {grant.kind !== "option" && ` ${t.requests.scopes[grant.scope]}`}
        </span>
      ))}
      .
    </p>
  );
}

// Matches a rule such as `Bash(git *)` or `Read`. An agent with no such syntax describes its rule in words.
const SPELLED_RULE = /^[^\s(]+(\(.*\))?$/s;

function Granted({ grant: { kind, value } }: { grant: Grant }): JSX.Element {
  const inWords = kind === "rule" && !SPELLED_RULE.test(value) && t.told(value);
  const [, before = "", code = ""] = inWords
    ? (/^([^`]*)`(.*)`$/s.exec(inWords) ?? ["", inWords])
    : ["", "", value];
  return (
    <>
      <Visible text={before} />
      {code && (
        <code>
          <Visible text={code} />
        </code>
      )}
    </>
  );
}
