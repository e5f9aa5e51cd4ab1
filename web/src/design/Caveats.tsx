import type { JSX } from "preact";
import type { Caveat } from "../protocol";
import { t } from "../wording";
import { agentTitle } from "../wording/agents";
import { Callout } from "./Callout";

interface Props {
  agent: string;
  caveats: Caveat[];
}

export const mayNotAsk = (caveats: Caveat[]): boolean => caveats.some(({ code }) => code === "may_not_ask");

export const inWords = (agent: string, { code, subject }: Caveat): string =>
  t.caveats[code](agentTitle(agent), t.told(subject));

/** What an agent can do with no request. */
export function Caveats({ agent, caveats }: Props): JSX.Element | null {
  if (caveats.length === 0) return null;
  const isGrave = mayNotAsk(caveats);
  return (
    <Callout tone={isGrave ? "warning" : "note"} urgent={isGrave}>
      {caveats.map((caveat) => (
        <p key={caveat.code + caveat.subject} class="wrapped">
          {inWords(agent, caveat)}
        </p>
      ))}
    </Callout>
  );
}
