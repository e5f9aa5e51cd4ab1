/** Buttons, and links that look like them. */

import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, ComponentProps, JSX } from "preact";
import { Link } from "../browser/routing";
import { Spinner } from "./Placeholder";

interface Face {
  icon?: LucideIcon;
  label: string;
  /** Shows a spinner in the icon's place. */
  busy?: boolean;
  /** On a narrow screen, only the icon shows. */
  shrinks?: boolean;
  /** More classes, such as "primary" or "quiet". */
  tone?: string;
}

interface IconFace {
  icon: LucideIcon;
  label: string;
  /** The tooltip, when it should say more than the label. */
  hint?: string;
  /** A word of the label, for the places that have room to show it. */
  caption?: string;
  /** A badge, unless it is zero. */
  count?: number;
  tone?: string;
}

type Native = Omit<ComponentProps<"button">, "class" | "children">;
export type ButtonProps = Face & Native;
type Target = { href: string; title?: string };

function withFace<Rest>({ icon: Icon, label, busy, shrinks, tone = "", ...rest }: Face & Rest) {
  const text = shrinks ? <span class="wide-only">{label}</span> : label;
  const children = [busy ? <Spinner /> : Icon && <Icon />, " ", text];
  return { "aria-busy": busy, ...rest, class: `button ${tone}`, children };
}

function withIconFace<Rest>(props: IconFace & Rest) {
  const { icon: Icon, label, hint, caption, count, tone = "", ...rest } = props;
  const badge = count ? <span class="count" data-count={count} /> : null;
  const children = [<Icon />, caption && <span class="caption">{caption}</span>, badge];
  return { ...rest, class: `button quiet icon ${tone}`, "aria-label": label, title: hint ?? label, children };
}

export const Button = (props: ButtonProps): JSX.Element => <button type="button" {...withFace(props)} />;

export const ButtonLink = (props: Face & Target): JSX.Element => <Link {...withFace(props)} />;

export function IconButton(props: IconFace & Native): JSX.Element {
  return <button type="button" {...withIconFace(props)} />;
}

export const IconLink = (props: IconFace & Target): JSX.Element => <Link {...withIconFace(props)} />;

/** A button that looks like a link, for use within a sentence. */
export function InlineButton(props: { label: ComponentChildren; onClick(): void }): JSX.Element {
  return (
    <button type="button" class="link" onClick={props.onClick}>
      {props.label}
    </button>
  );
}
