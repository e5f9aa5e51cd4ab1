/** The sign-in secret. Not a cookie, which would also be sent to every other port of this host. */

import type { Hello } from "../protocol";
import { load, save } from "./storage";

export type Proof = Pick<Hello, "token" | "pair">;

let offered: Proof | undefined;

/** Takes a secret or a code out of the address, so that it is never bookmarked or copied along with it. */
export function takeSecretFromAddress(): boolean {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [token, pair] = [fragment.get("token"), fragment.get("pair")];
  if (token === null && pair === null) return false;
  history.replaceState(history.state, "", location.pathname + location.search);
  offer(token === null ? { pair } : { token });
  if (token !== null && load("secret") === undefined) save("secret", token);
  return true;
}

export function offer(proof: Proof): void {
  offered = proof;
}

export function currentProof(): Proof | undefined {
  const token = load<string>("secret");
  return offered ?? (token === undefined ? undefined : { token });
}

export function secretAccepted(token: string | undefined): void {
  offered = { token };
  save("secret", token);
}

/** True if there is another to try: a stale link must not sign a browser out. */
export function secretRefused(proof: Proof): boolean {
  offered = undefined;
  return (currentProof() ?? proof).token !== proof.token;
}
