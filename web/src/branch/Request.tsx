import {
  Check as CheckMark,
  ChevronRight,
  CircleDashed,
  CircleSlash,
  CircleX,
  ExternalLink,
  GitPullRequest,
  RefreshCw,
} from "lucide-preact";
import type { JSX } from "preact";
import { Button } from "../design/buttons";
import { Dialog } from "../design/Dialog";
import type { Check, PullRequest, ReviewComment } from "../protocol";
import { useRun, useService } from "../service/context";
import type { Lookup } from "../service/useLookup";
import { Visible } from "../text/Visible";
import { t } from "../wording/branch";
import { AskAgent } from "./AskAgent";
import { checkPrompt, commentPrompt, placeOf } from "./prompts";

const CHECK_ICONS = { failed: CircleX, pending: CircleDashed, passed: CheckMark, skipped: CircleSlash };
const GRAVEST_FIRST = Object.keys(CHECK_ICONS) as Check["state"][];

interface Props {
  lookup: Lookup<PullRequest | null>;
  /** Whether its dialog is shown. */
  isOpen: boolean;
  setOpen(isOpen: boolean): void;
}

/** One line about the branch's pull request, which opens its checks and comments. */
export function Request({ lookup, isOpen, setOpen }: Props): JSX.Element | null {
  const [request, words] = [lookup.value, t.branch.request];
  if (!request) return null;
  const name = words.name(request.number);
  const checks = GRAVEST_FIRST.flatMap((state) => request.checks.filter((check) => check.state === state));
  const footer = (
    <>
      <Button icon={RefreshCw} label={words.refresh} busy={!lookup.current} onClick={lookup.refresh} />
      <a class="button" href={request.address} target="_blank" rel="noreferrer">
        <ExternalLink /> {words.onForge(request.forge === "github" ? "GitHub" : "GitLab")}
      </a>
    </>
  );
  return (
    <>
      <button type="button" class="request-line" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <GitPullRequest class="muted" /> <strong>{name}</strong> <Tags request={request} />
        <ChevronRight class="muted" />
      </button>
      {isOpen && (
        <Dialog title={name} footer={footer} onClose={() => setOpen(false)}>
          <p class="wrapped">{request.title}</p>
          <Tags request={request} />
          <section class="request-part" aria-label={words.checks}>
            <h3>{words.checks}</h3>
            {checks.length === 0 && <p class="muted">{words.noChecks}</p>}
            {checks.map((check, index) => (
              <CheckRow key={`${index} ${check.name}`} check={check} />
            ))}
          </section>
          {request.comments.length > 0 && (
            <section class="request-part" aria-label={words.comments}>
              <h3>{words.comments}</h3>
              {request.comments.map((comment) => (
                <Comment key={comment.id} comment={comment} />
              ))}
            </section>
          )}
        </Dialog>
      )}
    </>
  );
}

function Tags({ request: { state, review, checks, comments } }: { request: PullRequest }): JSX.Element {
  const words = t.branch.request;
  const gravest = GRAVEST_FIRST.find((each) => checks.some((check) => check.state === each));
  const howMany = checks.filter((check) => check.state === gravest).length;
  return (
    <span class="request-tags">
      <span class={`tag ${state}`}>{words.states[state]}</span>{" "}
      {gravest && <span class={`tag ${gravest}`}>{words.tally[gravest](howMany)}</span>}{" "}
      {review && <span class={`tag ${review}`}>{words.reviews[review]}</span>}{" "}
      {comments.length > 0 && <span class="tag wide-only">{words.commentCount(comments.length)}</span>}
    </span>
  );
}

function CheckRow({ check }: { check: Check }): JSX.Element {
  const [{ call }, { id: run }] = [useService(), useRun()];
  const { name, state, address, log } = check;
  const Icon = CHECK_ICONS[state];
  const compose = async (): Promise<string> =>
    checkPrompt(check, log === null ? "" : await call({ type: "read_check_log", run, log }));
  return (
    <div class={`check actions ${state}`}>
      <Icon />
      <p>
        {address ? (
          <a href={address} target="_blank" rel="noreferrer">
            {name}
          </a>
        ) : (
          name
        )}{" "}
        <span class="muted small">{t.branch.request.checkStates[state]}</span>
      </p>
      {state === "failed" && <AskAgent label={t.branch.send} compose={compose} />}
    </div>
  );
}

/** A comment from the forge. Anyone may have written it, so it is shown as the raw text that the agent would get. */
function Comment({ comment }: { comment: ReviewComment }): JSX.Element {
  const text = comment.text.replaceAll("\r\n", "\n");
  return (
    <div class="forge-comment actions">
      <p>
        <strong>{comment.author}</strong> <span class="mono muted">{placeOf(comment)}</span>
      </p>
      <AskAgent label={t.branch.send} compose={() => commentPrompt({ ...comment, text })} />
      <blockquote class="wrapped">
        <Visible text={text} />
      </blockquote>
    </div>
  );
}
