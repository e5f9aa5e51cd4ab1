import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { GrowingBox } from "../composer/GrowingBox";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Loading } from "../design/Placeholder";
import type { DiffLine, FileChange } from "../protocol";
import { useRun } from "../service/context";
import { useLastRead } from "../service/useLookup";
import { ROWS_AT_ONCE, SIGN_CLASSES } from "../text/Diff";
import { Visible } from "../text/Visible";
import { t } from "../wording";

interface Props {
  change: FileChange;
  earlier: boolean;
  version: unknown;
  onComment(text: string): void;
}

interface Draft {
  line: DiffLine;
  text: string;
}

const keyOf = ({ sign, number }: DiffLine): string => sign + number;

export function FileLines({ change, earlier, version, onComment }: Props): JSX.Element {
  const { id: run, outbox } = useRun();
  const { path, renamed_from, opaque, bytes_before, bytes_after } = change;
  const [draft, setDraft] = useState<Draft | undefined>(undefined);
  const [sent, setSent] = useState<Draft[]>([]);
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  // Its lines must not move while one of them is being commented on.
  const read = useRef(version);
  if (!draft) read.current = version;
  const { value, failure } = useLastRead(
    opaque ? undefined : { type: "read_change", run, path, renamed_from, earlier },
    read.current,
  );

  function cited({ line, text }: Draft): string {
    return `${t.changes.place(path, line.number, line.sign === "-")}\n> ${line.text.trim()}\n${text.trim()}`;
  }

  function revise(next: Draft | undefined): void {
    setDraft(next);
    outbox.keepUnfinishedComment(next?.text.trim() ? cited(next) : undefined);
  }

  function add(comment: Draft): void {
    outbox.keepUnfinishedComment(undefined);
    if (comment.text.trim()) {
      onComment(cited(comment));
      setSent((before) => [...before, comment]);
    }
  }

  function begin(line: DiffLine): void {
    if (getSelection()?.type !== "Range" && line !== draft?.line) setDraft({ line, text: "" });
  }

  if (opaque) {
    const sizes = [bytes_before, bytes_after].flatMap((size) => (size === null ? [] : t.common.bytes(size)));
    return <p class="muted">{`${t.changes.opaque[opaque]} · ${sizes.join(" → ")}`}</p>;
  }
  if (!value) return failure ? <Refusal of={{ failure }} /> : <Loading />;
  const lines = value.hunks.flat();
  if (lines.length === 0) return <p class="muted">{t.changes.noLines[change.status]}</p>;
  const hunkStarts = new Set(value.hunks.slice(1).map((hunk) => hunk[0]));
  return (
    <div class="diff mono">
      {lines.slice(0, shown).flatMap((line) => [
        hunkStarts.has(line) && <div class="gap">⋯</div>,
        <button key={keyOf(line)} type="button" class={SIGN_CLASSES[line.sign]} onClick={() => begin(line)}>
          <span class="number">{line.number}</span>
          <span class="sign">{line.sign}</span>
          <Visible text={line.text} />
          {line.unended && line.sign !== " " && <span class="unended">{t.changes.unended}</span>}
        </button>,
        ...sent
          .filter((each) => keyOf(each.line) === keyOf(line))
          .map((each) => (
            <p key={each} class="comment wrapped">
              {each.text}
            </p>
          )),
        draft && keyOf(draft.line) === keyOf(line) && (
          <CommentForm key={`on ${keyOf(line)}`} draft={draft} onChange={revise} onAdd={add} />
        ),
      ])}
      {lines.length > shown && (
        <button type="button" class="gap" onClick={() => setShown(shown + ROWS_AT_ONCE)}>
          {t.thread.moreLines(lines.length - shown)}
        </button>
      )}
    </div>
  );
}

interface FormProps {
  draft: Draft;
  onChange(draft: Draft | undefined): void;
  onAdd(draft: Draft): void;
}

function CommentForm({ draft, onChange, onAdd }: FormProps): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  // However the form goes, by another line or by the dialog's closing, what was typed is added.
  const typed = useRef<Draft | undefined>(undefined);
  typed.current = draft;
  useLayoutEffect(() => () => typed.current && onAdd(typed.current), []);
  // The focus brings only the box into view, and not its buttons.
  useEffect(() => box.current?.closest(".comment")?.scrollIntoView({ block: "nearest" }), []);

  function end(keeps: boolean): void {
    if (!keeps) typed.current = undefined;
    (box.current?.closest(".comment")?.previousElementSibling as HTMLElement | null)?.focus();
    onChange(undefined);
  }

  return (
    <div class="comment writing">
      <GrowingBox
        box={box}
        aria-label={t.changes.comment}
        placeholder={t.changes.comment}
        value={draft.text}
        onInput={(event) => onChange({ ...draft, text: event.currentTarget.value })}
        onSend={() => end(true)}
      />
      <Button tone="quiet" label={t.common.cancel} onClick={() => end(false)} />
      <Button label={t.changes.add} onClick={() => end(true)} />
    </div>
  );
}
