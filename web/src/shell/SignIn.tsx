import { KeyRound } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../design/buttons";
import { Callout, Refusal } from "../design/Callout";
import { Placeholder } from "../design/Placeholder";
import { useHub } from "../service/context";
import { Markdown } from "../text/Markdown";
import { t } from "../wording";

/** A code can be typed too, since an installed app has no address bar and may not share the browser's storage. */
export function SignIn(): JSX.Element {
  const { pairingFailure, pairWith } = useHub();
  const [code, setCode] = useState("");
  const isRevoked = pairingFailure.value?.code === "revoked";

  function pair(event: Event): void {
    event.preventDefault();
    pairWith(code);
  }

  return (
    <main class="screen">
      <Placeholder icon={KeyRound} title={t.signIn.title} level={1}>
        {isRevoked && <Callout tone="warning">{t.signIn.revoked}</Callout>}
        <Markdown text={t.signIn.how} />
        <form class="pairing-form" onSubmit={pair}>
          <input
            class="field mono"
            aria-label={t.signIn.code}
            placeholder={t.signIn.code}
            autocapitalize="characters"
            autocomplete="one-time-code"
            maxLength={32}
            spellcheck={false}
            value={code}
            onInput={(event) => setCode(event.currentTarget.value)}
          />
          <Button tone="primary" label={t.signIn.pair} type="submit" disabled={!code.trim()} />
        </form>
        {!isRevoked && <Refusal of={{ failure: pairingFailure.value }} />}
      </Placeholder>
    </main>
  );
}
