import "./frame.css";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { whileFilling } from "../browser/arrival";
import { Link, type Place, placeAddress, route, sectionOf } from "../browser/routing";
import { hasRoomForSidebar } from "../browser/viewport";
import { useRememberedOnLeaving, visit } from "../browser/visits";
import { InboxLink } from "../inbox/InboxLink";
import { HelpButton } from "../manual/Help";
import { t } from "../wording";

// The screens about one machine. A link from one of them to another keeps that machine.
const OF_A_MACHINE: Place[] = ["settings", "diagnostics", "maintenance"];

/** Around every screen but those that show a thread. */
export function Frame({ place, children }: { place: Place; children: ComponentChildren }): JSX.Element {
  const links = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    links.current?.querySelector("[aria-current]")?.scrollIntoView({ inline: "center", block: "nearest" });
  }, [place]);
  const [section, isNarrow] = [sectionOf(place), !hasRoomForSidebar.value];
  const machine = "query" in route.value ? route.value.query.get("machine") : null;
  return (
    <div class="screen">
      {(section || isNarrow) && (
        <header class="masthead">
          {isNarrow && <InboxLink />}
          {section && (
            <nav
              ref={links}
              class="column"
              aria-label={t.places[section[0] === "settings" ? "settings" : "history"]}
            >
              {section.map((each) => (
                <Link
                  key={each}
                  href={placeAddress(each, OF_A_MACHINE.includes(each) ? { machine } : {})}
                  aria-current={each === place ? "page" : undefined}
                >
                  {each === "settings" ? t.places.general : t.places[each]}
                </Link>
              ))}
            </nav>
          )}
          {isNarrow && !section && <HelpButton />}
        </header>
      )}
      <Sheet key={visit.value}>{children}</Sheet>
    </div>
  );
}

/** What scrolls under the navigation. Back finds it where it was left. */
function Sheet({ children }: { children: ComponentChildren }): JSX.Element {
  const sheet = useRef<HTMLElement>(null);
  const top = useRememberedOnLeaving("scroll", () => sheet.current?.scrollTop);
  useLayoutEffect(() => {
    const element = sheet.current;
    if (element && top) return whileFilling(element, () => element.scrollTo({ top }));
  }, [top]);
  return (
    <main ref={sheet} class="place">
      <div class="column stack">{children}</div>
    </main>
  );
}
