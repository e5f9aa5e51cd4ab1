import { SearchIcon, SearchX } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Link, navigate, placeAddress } from "../browser/routing";
import { recall, useRemembered } from "../browser/visits";
import { AgentTag } from "../design/AgentTag";
import { arrowKeys } from "../design/arrowKeys";
import { Button } from "../design/buttons";
import { MachineTag } from "../design/MachineTag";
import { OnMachine } from "../design/OnMachine";
import { Placeholder } from "../design/Placeholder";
import { type Match, SEARCH_CHARS } from "../protocol";
import { Awaiting } from "../screens/Awaiting";
import { Heading } from "../screens/layout";
import * as shapes from "../screens/shapes";
import { useEverywhere } from "../screens/useEverywhere";
import type { Service } from "../service/Service";
import { shortTitle } from "../wording/agents";
import { t } from "../wording/history";
import { interleaved } from "./interleaved";
import { projectName } from "./projectName";
import { type Scope, ScopeChoice } from "./ScopeChoice";
import { AT_ONCE, useMatches } from "./useMatches";

type Located = Match & { service: Service };

const [word, words] = [shapes.text, shapes.listOf(shapes.text)];
const MATCH = {
  session: word,
  cwd: word,
  title: word,
  item: word,
  kind: word,
  inner: word,
  agent: shapes.optional(word),
  pieces: words,
  tracks: words,
};
const MATCHES = shapes.having({ matches: shapes.listOf(shapes.having({ ...MATCH, at: shapes.time })) });

function addressOf({ service, session, item, tracks, inner, kind, pieces }: Located): string {
  const { replayAddress } = service;
  // A match in the session's name has no item.
  if (!item) return replayAddress(session);
  return replayAddress(session, {
    item,
    inner: tracks.length ? [...tracks.slice(1), inner] : undefined,
    part: kind === "result" || kind === "report" ? "result" : undefined,
    mark: [...new Set(pieces.filter((_, index) => index % 2))],
  });
}

interface Props {
  text: string;
  /** The one project to search, and its machine. */
  cwd: string | undefined;
  machine: string | null;
}

/** The query lives in the address, so that Back from a match returns to it. */
export function Search({ text, cwd, machine }: Props): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    // After Back, the focus belongs to the match that was opened, and not to the field.
    if (!recall("link")) field.current?.focus();
  }, []);

  function change(q: string, scope: Scope): void {
    const query = { q: q || undefined, cwd: scope.cwd, machine: scope.machine ?? undefined };
    navigate(placeAddress("search", query), { replace: true });
  }

  return (
    <div class="stack">
      <Heading title={t.places.search} />
      <search class="query">
        <input
          ref={field}
          class="field"
          type="search"
          aria-label={t.search.field}
          placeholder={t.search.placeholder}
          maxLength={SEARCH_CHARS}
          autocapitalize="off"
          spellcheck={false}
          value={text}
          onInput={(event) => change(event.currentTarget.value, { cwd, machine })}
        />
        <ScopeChoice scope={{ cwd, machine }} onPick={(scope) => change(text, scope)} />
      </search>
      <OnMachine name={machine}>
        <Found text={text} cwd={cwd} machine={machine} />
      </OnMachine>
    </div>
  );
}

function Found({ text, cwd, machine }: Props): JSX.Element {
  const query = JSON.stringify([text, cwd, machine]);
  const [wanted, setWanted] = useRemembered("matches", { query, count: AT_ONCE });
  const count = wanted.query === query ? wanted.count : AT_ONCE;
  const { own, answers, isShared, busy, others } = useEverywhere(
    () => useMatches(text, cwd, count),
    MATCHES,
    cwd !== undefined || machine !== null,
  );
  const all = interleaved(
    answers.map(({ service, value }) => value.matches.map((match) => ({ ...match, service }))),
  );
  const matches = isShared ? all.slice(0, count) : all;
  const hasMore = matches.length < all.length || answers.some(({ value }) => value.next !== null);
  const sessions = new Map<string, Located[]>();
  for (const match of matches) {
    const key = `${match.service.machine} ${match.session}`;
    sessions.set(key, [...(sessions.get(key) ?? []), match]);
  }

  return (
    <>
      <Awaiting lookup={own} />
      {others}
      <p class="aside muted" role="status">
        {text.trim() &&
          (matches.length ? t.search.found(matches.length, hasMore) : busy && t.search.searching)}
      </p>
      {sessions.size > 0 && (
        <div ref={arrowKeys} class="stack">
          {[...sessions].map(([key, some]) => (
            <SessionMatches key={key} matches={some as [Located, ...Located[]]} />
          ))}
        </div>
      )}
      {hasMore && matches.length > 0 && (
        <Button
          tone="more"
          label={t.search.more}
          aria-busy={busy}
          onClick={() => setWanted({ query, count: count + 2 * AT_ONCE })}
        />
      )}
      {!text.trim() && (
        <Placeholder
          icon={SearchIcon}
          title={isShared || machine ? t.everywhere.searchIdle(machine) : t.search.idle}
        >
          <p>{t.search.idleHow}</p>
        </Placeholder>
      )}
      {text.trim() && !busy && answers.length > 0 && matches.length === 0 && (
        <Placeholder icon={SearchX} title={t.search.none}>
          <p>{t.search.noneHow}</p>
        </Placeholder>
      )}
    </>
  );
}

function MatchRow({ match }: { match: Located }): JSX.Element {
  const { kind, tracks, pieces, agent } = match;
  const source = tracks.length ? "report" : kind;
  return (
    <li>
      <Link href={addressOf(match)}>
        <span class="aside muted">{source === "text" ? shortTitle(agent) : t.search.kinds(source)}</span>
        <span class={kind === "tool" || kind === "result" ? "wrapped mono" : "wrapped"}>
          {pieces.map((piece, index) => (index % 2 ? <mark key={index}>{piece}</mark> : piece))}
        </span>
      </Link>
    </li>
  );
}

function SessionMatches({ matches }: { matches: [Located, ...Located[]] }): JSX.Element {
  const [{ service, cwd, title, at, agent }] = matches;
  return (
    <article class="matches card">
      <header>
        <h2 class="ellipsis">{title || t.projects.untitled}</h2>
        <span class="aside muted" title={cwd}>
          <MachineTag name={service.machine} after=" · " />
          <AgentTag agent={agent} after=" · " />
          {projectName(cwd)} · {t.common.moment(at)}
        </span>
      </header>
      <ul class="rows plain-list">
        {matches.map((match) => (
          <MatchRow key={addressOf(match)} match={match} />
        ))}
      </ul>
    </article>
  );
}
