import "./session.css";
import { X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { Bar } from "../bar/Bar";
import { hasTouchKeyboard } from "../browser/viewport";
import { IconButton } from "../design/buttons";
import { Fetching } from "../design/Fetching";
import { Pane } from "../design/focus";
import { lazy } from "../design/onDemand";
import { Loading } from "../design/Placeholder";
import { RunContext, useFeed, useIsOutOfReach, useService } from "../service/context";
import { OpenPane } from "../service/OpenPane";
import { t } from "../wording";
import { LiveSession } from "./LiveSession";

const Gone = lazy(async () => (await import("./Gone")).Gone, Fetching);
const Unseen = lazy(async () => (await import("./OutOfReach")).Unseen, Fetching);

/** The place of one of two runs side by side. */
export interface Half {
  isSecond: boolean;
  onClose(): void;
}

interface Props {
  id: string;
  session: string | null;
  isShown?: boolean;
  half?: Half;
}

/** Shows one run. It leaves the tab's address and title to its parent, so a page can hold several. */
export function Session({ id, session, isShown = true, half }: Props): JSX.Element {
  const { listing, outboxOf, store } = useService();
  const isAway = useIsOutOfReach();
  const feed = useFeed(id, isShown);
  const [state, outbox] = [feed.state.value, outboxOf(id)];
  const openPane = useMemo(() => new OpenPane(id, store), [id, store]);
  const run = useMemo(
    () => state && { id, state, pages: feed.pages, outbox, pane: openPane, isShown: feed.isShown },
    [id, state, feed, outbox, openPane],
  );
  const pane = useRef<HTMLDivElement>(null);
  useEffect(() => void outbox.deliverAll(), [outbox]);
  useEffect(() => outbox.recoverComment(), [outbox]);

  // The person who comes to a run can write at once, unless it asks them something first.
  const isFirst = isShown && !half?.isSecond;
  const onClose = half?.onClose;
  useEffect(() => {
    const isTaken =
      document.activeElement?.closest("dialog, .run-filter") || pane.current?.querySelector(".request");
    if (isFirst && !isTaken && !hasTouchKeyboard())
      pane.current?.querySelector<HTMLElement>(".composer textarea")?.focus({ preventScroll: true });
  }, [isFirst]);

  const listed = run ? undefined : listing.runs.value?.find((row) => row.run === id);
  return (
    <div class={`screen pane ${half?.isSecond ? "second" : ""}`} ref={pane}>
      <Pane value={pane}>
        {feed.gone.value && !half?.isSecond ? (
          <Gone session={session} outbox={outbox} />
        ) : run ? (
          <RunContext value={run}>
            <LiveSession onClose={onClose} />
          </RunContext>
        ) : (
          <>
            <Bar
              cwd={listed?.cwd ?? null}
              repository={listed?.repository}
              title={feed.gone.value ? t.ending.gone : listed?.title}
            >
              {onClose && <IconButton icon={X} label={t.runs.closeHalf} onClick={onClose} />}
            </Bar>
            {!feed.gone.value && (isAway ? <Unseen id={id} /> : <Loading />)}
          </>
        )}
      </Pane>
    </div>
  );
}
