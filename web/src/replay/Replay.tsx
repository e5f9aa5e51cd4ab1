import { ChartNoAxesColumn, Download, Play } from "lucide-preact";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Bar } from "../bar/Bar";
import { download } from "../browser/download";
import { Link } from "../browser/routing";
import { AgentTag } from "../design/AgentTag";
import { Button, ButtonLink, IconLink } from "../design/buttons";
import { Callout, Refusal } from "../design/Callout";
import { RegisteredBadge } from "../design/StatusBadge";
import { useTitle } from "../design/useTitle";
import { Passage } from "../items/passage";
import { UnlistedNote } from "../opening/Unlisted";
import { useOpener } from "../opening/useOpener";
import { useService } from "../service/context";
import { useAction } from "../service/useAction";
import { useStored } from "../service/useStored";
import { recallBookmark } from "../thread/Thread";
import { t } from "../wording/replay";
import { StoredThread } from "./StoredThread";
import { useWriter } from "./useWriter";

interface Props {
  session: string;
  query: URLSearchParams;
}

/** A file's name from a session's title. It keeps only letters and digits, which every system accepts. */
const fileName = (title = ""): string =>
  (title.match(/[\p{L}\p{M}\p{N}_]+/gu) ?? []).join("-").replace(/^(.{60}).*/u, "$1");

export function Replay({ session, query }: Props): JSX.Element {
  const { call, runList, placeAddress, replayAddress, runAddress } = useService();
  // Back returns to where the reading had got to, which may be far from the passage that it began at.
  const [left] = useState(() => recallBookmark(session));
  const [found] = useState(() => Passage.namedBy(query, { seen: left !== undefined }));
  const item = left?.item ?? found?.item;
  const stored = useStored(session, { item });
  const [opener, exporting] = [useOpener(), useAction()];
  const [dismissed, setDismissed] = useState(false);
  const cwd = stored.facts?.cwd ?? null;
  const live = runList.value?.runs.find((run) => run.session === session);
  const { writer, sequel } = useWriter(stored.facts?.session ?? undefined);
  const isMissed = useMemo(
    () => stored.facts && item && !left && !stored.pages.thread.peek().some((each) => each.id === item),
    [stored.facts, item],
  );
  useTitle(t.bar.replay);

  function exportMarkdown(): void {
    exporting.attempt(
      () =>
        download(`${fileName(stored.facts?.title) || session}.md`, (offset, length) =>
          call({ type: "export", session, offset, length }),
        ),
      t.replay.export,
    );
  }

  const badges =
    writer && !live ? (
      <>
        <RegisteredBadge entry={writer} />
        <span class="tag wide-only">{t.replay.watching}</span>
      </>
    ) : (
      <>
        <span class="tag">{t.bar.replay}</span>
        <AgentTag agent={stored.facts?.agent} />
      </>
    );
  return (
    <main class="screen">
      <Bar cwd={cwd} title={stored.facts?.title} badges={badges}>
        {stored.facts && (
          <>
            <IconLink
              icon={ChartNoAxesColumn}
              href={placeAddress("diagnostics", { session })}
              label={t.replay.report}
            />
            <Button
              tone="quiet"
              icon={Download}
              label={t.replay.export}
              shrinks
              busy={exporting.busy}
              title={t.replay.exportHint}
              onClick={exportMarkdown}
            />
          </>
        )}
        {live && <ButtonLink icon={Play} label={t.replay.rejoin} shrinks href={runAddress(live)} />}
        {!live && cwd && (
          <Button
            icon={Play}
            label={t.ending.resume}
            shrinks
            busy={opener.busy}
            onClick={() => opener.open({ folder: cwd, resume: session })}
          />
        )}
      </Bar>
      <StoredThread
        stored={stored}
        found={found}
        working={writer?.status === "busy" || writer?.status === "waiting"}
      />
      <div class="dock column">
        {isMissed && !dismissed && (
          <Callout tone="warning" onDismiss={() => setDismissed(true)}>
            {t.replay.notOnBranch}
          </Callout>
        )}
        {sequel && (
          <Callout tone="warning">
            {t.replay.movedOn} <Link href={replayAddress(sequel)}>{t.replay.watchSequel}</Link>
          </Callout>
        )}
        {opener.obstacle}
        <Refusal of={exporting} />
        {stored.facts?.listed_by_cli === false && <UnlistedNote session={session} cwd={cwd} />}
      </div>
    </main>
  );
}
