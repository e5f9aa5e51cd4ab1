import type { LucideIcon } from "lucide-preact";
import type { JSX } from "preact";
import { Link } from "../browser/routing";

interface Props {
  icon: LucideIcon;
  href: string;
  label: string;
  /** The tooltip, when it should say more than the label. */
  hint?: string;
  /** A word of the label, for the places that have room to show it. */
  caption?: string;
}

export function IconLink({ icon: Icon, href, label, hint, caption }: Props): JSX.Element {
  return (
    <Link class="button quiet icon" href={href} aria-label={label} title={hint ?? label}>
      <Icon />
      {caption && <span class="caption">{caption}</span>}
    </Link>
  );
}
