import { SearchIcon, SearchX } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Link, navigate, placeAddress, replayAddress } from "../browser/routing";
import { recall } from "../browser/visits";
import { arrowKeys } from "../design/arrowKeys";
import { Button } from "../design/buttons";
import { Placeholder } from "../design/Placeholder";
import { type Match, SEARCH_CHARS } from "../protocol";
import { useService } from "../service/context";
import { usePolled } from "../service/useLookup";
import { t } from "../wording/history";
import { Awaiting, Heading, projectName } from "./parts";
import { useMatches } from "./useMatches";

const EVERYWHERE = "*";

function addressOf({ session, item, tracks, inner, kind, pieces }: Match): string {
  // A match in the session's name has no item.
  if (!item) return replayAddress(session);
  return replayAddress(session, {
    item,
    inner: tracks.length ? [...tracks.slice(1), inner] : undefined,
    part: kind === "result" || kind === "report" ? "result" : undefined,
    mark: [...new Set(pieces.filter((_, index) => index % 2))],
  });
}

/** The query lives in the address, so that Back from a match returns to it. */
export function Search({ text, cwd }: { text: string; cwd: string | undefined }): JSX.Element {
  const { withTilde } = useService();
  const field = useRef<HTMLInputElement>(null);
  const projects = usePolled({ type: "list_projects" }).value?.projects ?? [];
  const finding = useMatches(text, cwd);
  const matches = finding.value?.matches ?? [];
  const hasMore = typeof finding.value?.next === "number";
  useLayoutEffect(() => {
    // Back gives the focus to the match that was opened.
    if (!recall("link")) field.current?.focus();
  }, []);

  const change = (q: string, cwd: string | undefined): void =>
    navigate(placeAddress("search", { q: q || undefined, cwd }), { replace: true });
  const folders = new Set([...(cwd === undefined ? [] : [cwd]), ...projects.map((project) => project.cwd)]);
  const sessions = new Map<string, Match[]>();
  for (const match of matches) sessions.set(match.session, [...(sessions.get(match.session) ?? []), match]);

  return (
    <>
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
            onInput={(event) => change(event.currentTarget.value, cwd)}
          />
          <select
            class="field"
            aria-label={t.search.project}
            value={cwd ?? EVERYWHERE}
            onChange={({ currentTarget: { value } }) =>
              change(text, value === EVERYWHERE ? undefined : value)
            }
          >
            <option value={EVERYWHERE}>{t.search.everywhere}</option>
            {[...folders].sort().map((folder) => (
              <option key={folder} value={folder}>
                {withTilde(folder) || t.projects.unknownFolder}
              </option>
            ))}
          </select>
        </search>
        <Awaiting lookup={finding} />
        <p class="aside muted" role="status">
          {text.trim() &&
            (matches.length ? t.search.found(matches.length, hasMore) : finding.busy && t.search.searching)}
        </p>
        {sessions.size > 0 && (
          <div ref={arrowKeys} class="stack">
            {[...sessions].map(([session, some]) => (
              <SessionMatches key={session} matches={some as [Match, ...Match[]]} />
            ))}
          </div>
        )}
      </div>
      {hasMore && matches.length > 0 && (
        <Button tone="more" label={t.search.more} aria-busy={finding.busy} onClick={finding.more} />
      )}
      {!text.trim() && (
        <Placeholder icon={SearchIcon} title={t.search.idle}>
          <p>{t.search.idleHow}</p>
        </Placeholder>
      )}
      {text.trim() && !finding.busy && matches.length === 0 && (
        <Placeholder icon={SearchX} title={t.search.none}>
          <p>{t.search.noneHow}</p>
        </Placeholder>
      )}
    </>
  );
}

function MatchRow({ match }: { match: Match }): JSX.Element {
  const { kind, tracks, pieces } = match;
  return (
    <li>
      <Link href={addressOf(match)}>
        <span class="aside muted">{t.search.kinds(tracks.length ? "report" : kind)}</span>
        <span class={kind === "tool" || kind === "result" ? "wrapped mono" : "wrapped"}>
          {pieces.map((piece, index) => (index % 2 ? <mark key={index}>{piece}</mark> : piece))}
        </span>
      </Link>
    </li>
  );
}

function SessionMatches({ matches }: { matches: [Match, ...Match[]] }): JSX.Element {
  const [{ cwd, title, at }] = matches;
  return (
    <article class="matches card">
      <header>
        <h2 class="ellipsis">{title || t.projects.untitled}</h2>
        <span class="aside muted" title={cwd}>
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
