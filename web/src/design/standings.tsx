/** How each standing of a run looks. Each has a shape as well as a colour. */

import {
  Check,
  Circle,
  CircleAlert,
  CircleDollarSign,
  CirclePause,
  CircleSlash,
  Gauge,
  Hand,
  Hourglass,
  LoaderCircle,
  type LucideIcon,
  MessageCircleQuestionMark,
  Power,
  TimerOff,
} from "lucide-preact";
import type { JSX } from "preact";
import type { Standing } from "../service/standing";

type Tone = "ready" | "working" | "waiting" | "failed" | "resting";

const LOOKS: Record<Standing, [Tone, LucideIcon]> = {
  ready: ["resting", Circle],
  working: ["working", LoaderCircle],
  waking: ["working", LoaderCircle],
  placeless: ["working", Hourglass],
  waiting: ["waiting", Hand],
  asked: ["waiting", MessageCircleQuestionMark],
  done: ["ready", Check],
  limited: ["waiting", Gauge],
  over_budget: ["waiting", CircleDollarSign],
  expired: ["waiting", TimerOff],
  interrupted: ["waiting", CirclePause],
  paused: ["waiting", CirclePause],
  error: ["failed", CircleAlert],
  failed: ["failed", CircleAlert],
  silent: ["failed", CircleAlert],
  blocked: ["failed", CircleSlash],
  setupFailed: ["failed", CircleAlert],
  setupChanged: ["waiting", Hand],
  stopping: ["resting", Power],
  ended: ["resting", Power],
};

export const toneOf = (standing: Standing): Tone => LOOKS[standing][0];

export function StandingIcon({ standing }: { standing: Standing }): JSX.Element {
  const [tone, Icon] = LOOKS[standing];
  return <Icon class={`standing ${tone} ${Icon === LoaderCircle ? "spinning" : ""}`} />;
}
