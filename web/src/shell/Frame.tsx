import "./frame.css";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { whileFilling } from "../browser/arrival";
import { ROOT } from "../browser/root";
import { Link, PLACES, type Place, placeAddress } from "../browser/routing";
import { useRememberedOnLeaving, visit } from "../browser/visits";
import { LanguageSwitch } from "../design/LanguageSwitch";
import { InboxLink } from "../inbox/InboxLink";
import { HelpButton } from "../manual/Help";
import { PaletteButton } from "../palette/PaletteButton";
import { t } from "../wording";

/** The one navigation, around every screen but those that show a thread. */
export function Frame({ place, children }: { place: Place; children: ComponentChildren }): JSX.Element {
  const links = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    links.current?.querySelector("[aria-current]")?.scrollIntoView({ inline: "center", block: "nearest" });
  }, [place]);
  return (
    <div class="screen">
      <header class="masthead">
        <span class="brand flex-row">
          <img src={`${ROOT}icon.svg`} alt="" width="22" height="22" /> {t.name}
        </span>
        <nav ref={links} aria-label={t.places.label}>
          {PLACES.map((each) => (
            <Link key={each} href={placeAddress(each)} aria-current={each === place ? "page" : undefined}>
              {t.places[each]}
            </Link>
          ))}
        </nav>
        <div class="tools">
          {place !== "home" && <InboxLink />}
          <PaletteButton />
          <HelpButton />
        </div>
      </header>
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
      <footer class="column flex-row">
        <span class="muted">{t.home.tagline}</span>
        <LanguageSwitch />
      </footer>
    </main>
  );
}
