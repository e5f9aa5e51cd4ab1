import "./text.css";
import type { ComponentChildren, JSX } from "preact";
import { t } from "../wording";

// Controls, format characters, every space but the plain one, and letters that draw nothing.
const HIDDEN = /((?![ \n\t])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

function codePoint(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** The text, with each character that would not be seen spelled out. */
export function withHiddenShown(text: string): ComponentChildren {
  if (!HIDDEN.test(text)) return text;
  return text.split(HIDDEN).map((part, index) =>
    index % 2 ? (
      <mark key={index} class="hidden-character" title={t.requests.hiddenCharacter}>
        {codePoint(part)}
      </mark>
    ) : (
      part
    ),
  );
}

/** Text that a person approves: nothing in it can hide, or be shown out of order. */
export function Visible({ text }: { text: string }): JSX.Element {
  return <span class="in-order">{withHiddenShown(text)}</span>;
}

/** The path, command or list that a card or a dialog is about. */
export function Target({ text }: { text: string }): JSX.Element {
  return (
    <p class="target mono">
      <Visible text={text} />
    </p>
  );
}
