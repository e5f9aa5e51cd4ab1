/** The sign-in secret. Not a cookie, which would also be sent to every other port of this host. */

import { load, save } from "../browser/storage";
import type { Hello } from "../protocol";

export type Proof = Pick<Hello, "token" | "pair">;

/** What a link or the person gave, until the service has taken or refused it. */
let offered: Proof = {};
/** The token that last signed this tab in, since storage can be forbidden. */
let accepted: string | undefined;
const refused = new Set<string>();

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
  if (proof.token !== undefined) refused.delete(proof.token);
}

/**
 * The next to try. A stale link must not sign a browser out, so what it had is tried too. A code comes last:
 * pairing would exchange a good secret for a credential that can be revoked.
 */
export function currentProof(): Proof | undefined {
  const tokens = [offered.token, load<string>("secret"), accepted];
  const token = tokens.find((each) => each !== undefined && !refused.has(each));
  if (token !== undefined) return { token };
  return offered.pair === undefined ? undefined : { pair: offered.pair };
}

/** `credential` is what a pairing code was exchanged for. */
export function proofAccepted(proof: Proof, credential: string | null): { leftCodeUnused: boolean } {
  const leftCodeUnused = offered.pair !== undefined && proof.pair === undefined;
  // Coming back with an old token must not replace one that another tab has stored since.
  const stored = load<string>("secret");
  const isNew = credential !== null || proof.token === offered.token;
  accepted = credential ?? proof.token;
  if (isNew || stored === undefined || refused.has(stored)) save("secret", accepted);
  offered = {};
  return { leftCodeUnused };
}

/** A refused token stays stored, so that a revoked device is told so at each visit. */
export function proofRefused(proof: Proof): void {
  if (proof.token === undefined) offered = {};
  else refused.add(proof.token);
}
