import "./manual.css";
import { ArrowLeft } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { preferences } from "../browser/storage";
import { Button } from "../design/buttons";
import { Dialog } from "../design/Dialog";
import { LanguageSwitch } from "../design/LanguageSwitch";
import { t } from "../wording";
import { CONTENTS } from "./contents";
import { Page, type Place } from "./Page";

// The tutorial's reader closes the manual for each step, and must come back to the next one.
const tutorial: Place = { page: "tutorial", top: preferences.load("tutorial") };
addEventListener("pagehide", () => preferences.save("tutorial", tutorial.top));
const placeOf = (page: string): Place => (page === tutorial.page ? tutorial : { page });

export function Manual({ first, onClose }: { first: string; onClose(): void }): JSX.Element {
  // The places that links have led through, the present one last.
  const [trail, setTrail] = useState([placeOf(first)]);
  // Whether a link or Back led to this page. That control may now be gone, so the page takes the focus.
  const [wasLed, setLed] = useState(false);
  const place = trail.at(-1) ?? tutorial;

  // The browser's Back changes the screen behind, which would otherwise go unseen.
  useEffect(() => {
    addEventListener("popstate", onClose);
    return () => removeEventListener("popstate", onClose);
  }, [onClose]);

  function choose(page: string): void {
    setTrail([placeOf(page)]);
    setLed(false);
  }

  function lead(places: Place[]): void {
    setTrail(places);
    setLed(true);
  }

  const footer = (
    <>
      {trail.length > 1 && (
        <Button icon={ArrowLeft} label={t.common.back} onClick={() => lead(trail.slice(0, -1))} />
      )}
      <span class="manual-note muted">{t.manual.note}</span>
      <LanguageSwitch />
    </>
  );
  return (
    <Dialog title={t.manual.title} shape="wide" footer={footer} onClose={onClose}>
      <div class="manual" lang="en">
        <Contents shown={place.page} onChoose={choose} />
        <Page key={place.page} place={place} takesFocus={wasLed} onFollow={(to) => lead([...trail, to])} />
      </div>
    </Dialog>
  );
}

/** A column of buttons, or on a narrow screen the system's own list. The style sheet shows one of the two. */
function Contents({ shown, onChoose }: { shown: string; onChoose(page: string): void }): JSX.Element {
  const nav = useRef<HTMLElement>(null);
  useEffect(() => {
    nav.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [shown]);
  return (
    <>
      <nav ref={nav} aria-label={t.manual.pages}>
        {CONTENTS.map(({ title, pages }) => (
          <fieldset key={title}>
            <legend>{title}</legend>
            {pages.map(({ page, title }) => (
              <button
                key={page}
                type="button"
                aria-current={page === shown ? "page" : undefined}
                onClick={() => onChoose(page)}
              >
                {title}
              </button>
            ))}
          </fieldset>
        ))}
      </nav>
      <select
        class="field"
        aria-label={t.manual.pages}
        value={shown}
        onChange={(event) => onChoose(event.currentTarget.value)}
      >
        {CONTENTS.map(({ title, pages }) => (
          <optgroup key={title} label={title}>
            {pages.map(({ page, title }) => (
              <option key={page} value={page}>
                {title}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
    </>
  );
}
