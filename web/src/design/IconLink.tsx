import type { LucideIcon } from "lucide-preact";
import type { JSX } from "preact";
import { Link } from "../shell/routing";

interface Props {
  icon: LucideIcon;
  href: string;
  label: string;
  /** The tooltip, when it should say more than the label. */
  hint?: string;
}

export function IconLink({ icon: Icon, href, label, hint }: Props): JSX.Element {
  return (
    <Link class="button quiet icon" href={href} aria-label={label} title={hint ?? label}>
      <Icon />
    </Link>
  );
}
