import "./sidebar.css";
import "./run-list.css";
import {
  CalendarClock,
  ChartNoAxesColumn,
  History,
  Inbox as InboxIcon,
  ListFilter,
  type LucideIcon,
  Search,
  Settings,
  SquarePen,
} from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { isComposing } from "../browser/keys";
import { Link, navigate, type Place, placeAddress, route, runAddress, sectionOf } from "../browser/routing";
import { keysOf } from "../browser/shortcuts";
import { hasRoomForSidebar } from "../browser/viewport";
import { ButtonLink } from "../design/buttons";
import { iconWith } from "../inbox/badge";
import { ContinueAll } from "../inbox/ContinueAll";
import { HelpButton } from "../manual/Help";
import { PaletteButton } from "../palette/PaletteButton";
import { useHub } from "../service/context";
import { needsPerson } from "../service/standing";
import { t } from "../wording";
import { filter, groupsOf, showsNumbers } from "./listed";
import { RunList } from "./RunList";

const FOOT: [Place, keyof typeof t.places, LucideIcon][] = [
  ["projects", "history", History],
  ["schedules", "schedules", CalendarClock],
  ["usage", "usage", ChartNoAxesColumn],
  ["search", "search", Search],
  ["settings", "settings", Settings],
];

// A phone draws the list anew at each return to it.
let scrolledTo = 0;

/**
 * The list of runs, and the links to every screen. With `children`, which go above the list, it is a phone's home
 * screen.
 */
export function Sidebar({ children }: { children?: ComponentChildren }): JSX.Element {
  const isHome = children !== undefined;
  const [Frame, Name] = isHome ? (["main", "h1"] as const) : (["aside", "span"] as const);
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = scroller.current as HTMLElement;
    // Setting it lays the page out, which a first draw does not need yet.
    if (scrolledTo) element.scrollTop = scrolledTo;
    return () => {
      scrolledTo = element.scrollTop;
    };
  }, []);
  return (
    <Frame class={`sidebar ${isHome ? "whole" : ""}`} aria-label={isHome ? undefined : t.name}>
      <div class="top flex-row">
        <Name class="brand flex-row">
          <img src={iconWith(0)} alt="" width="22" height="22" /> {t.name}
        </Name>
        <PaletteButton />
        <HelpButton />
      </div>
      {!isHome && (
        <>
          <Starts />
          <Filter />
          <ContinueAll />
        </>
      )}
      <div class="run-scroller" ref={scroller}>
        {!filter.value && children}
        <Runs />
      </div>
      {isHome && (
        <div class="under-thumb flex-row">
          <Filter />
          <ButtonLink tone="primary" icon={SquarePen} label={t.places.new} href={placeAddress("new")} />
        </div>
      )}
      <Foot />
    </Frame>
  );
}

function Starts(): JSX.Element {
  const { everywhere, requests, stuckSchedules } = useHub();
  const needing = (everywhere.runs.value?.filter(needsPerson).length ?? 0) + stuckSchedules.value;
  const current = (place: Place): "page" | undefined => (route.value.screen === place ? "page" : undefined);
  return (
    <div class="starts">
      <Link href={placeAddress("new")} aria-current={current("new")} title={keysOf("new")}>
        <SquarePen /> <span>{t.places.new}</span>{" "}
        <span class="hint" aria-hidden="true">
          {keysOf("new")}
        </span>
      </Link>
      <Link href={placeAddress("home")} aria-current={current("home")}>
        <InboxIcon /> <span>{t.places.home}</span>{" "}
        {needing > 0 && (
          <span class={`tally ${requests.count.value ? "urgent" : ""}`}>{t.common.number(needing)}</span>
        )}
      </Link>
    </div>
  );
}

function Filter(): JSX.Element {
  const hub = useHub();

  function obeyKey(event: KeyboardEvent & { currentTarget: HTMLInputElement }): void {
    if (isComposing(event)) return;
    const first = groupsOf(hub).peek()[0]?.runs[0];
    if (event.key === "ArrowDown") document.querySelector<HTMLElement>(".run-row > a")?.focus();
    else if (event.key === "Escape") filter.value = "";
    else if (event.key === "Enter" && first) {
      event.currentTarget.blur();
      filter.value = "";
      navigate(runAddress(first));
    } else return;
    event.preventDefault();
  }

  return (
    <label class="run-filter flex-row" title={keysOf("filter")}>
      <ListFilter />
      <input
        type="search"
        aria-label={t.runs.filter}
        placeholder={hasRoomForSidebar.value ? t.runs.filter : t.runs.filterBriefly}
        autocomplete="off"
        spellcheck={false}
        value={filter.value}
        onInput={(event) => {
          filter.value = event.currentTarget.value;
          document.querySelector(".run-scroller")?.scrollTo(0, 0);
        }}
        onKeyDown={obeyKey}
      />
    </label>
  );
}

function Runs(): JSX.Element {
  const hub = useHub();
  const groups = useMemo(() => groupsOf(hub), [hub]).value;
  const isEmpty = hub.everywhere.runs.value && groups.length === 0;
  return (
    <nav aria-label={t.runs.label} class={showsNumbers.value ? "numbered" : undefined}>
      <RunList groups={groups} />
      {isEmpty && <p class="no-runs muted">{filter.value ? t.runs.noMatch : t.runs.none}</p>}
    </nav>
  );
}

function Foot(): JSX.Element {
  const { screen } = route.value;
  const stuck = useHub().stuckSchedules.value;
  return (
    <nav class="foot" aria-label={t.places.label}>
      {FOOT.map(([place, name, Icon]) => (
        <Link
          key={place}
          href={placeAddress(place)}
          aria-current={sectionOf(screen)?.[0] === place || screen === place ? "true" : undefined}
        >
          <Icon /> <span>{t.places[name]}</span>{" "}
          {place === "schedules" && stuck > 0 && (
            <span class="mark" role="img" aria-label={t.inbox.needing(stuck)} />
          )}
        </Link>
      ))}
    </nav>
  );
}
