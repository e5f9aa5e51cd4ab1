import type { Store } from "../browser/storage";
import type { Hello } from "../protocol";

export type Proof = Pick<Hello, "token" | "pair">;

/** What signs this browser in. It is not a cookie, which would also be sent to every other port of this host. */
export class Credentials {
  /** What a link or the person gave, until the service has accepted or refused it. */
  private offered: Proof = {};
  /** The token that last signed this tab in. It is kept here too, since storage can be forbidden. */
  private accepted: string | undefined;
  private readonly refused = new Set<string>();

  constructor(private readonly store: Store) {}

  /** Takes a secret or a pairing code out of the address, so that it is never bookmarked or copied with it. */
  takeFromAddress(): boolean {
    const fragment = new URLSearchParams(location.hash.slice(1));
    const [token, pair] = [fragment.get("token"), fragment.get("pair")];
    if (token === null && pair === null) return false;
    history.replaceState(history.state, "", location.pathname + location.search);
    this.offer(token === null ? { pair } : { token });
    if (token !== null && this.store.load("secret") === undefined) this.store.save("secret", token);
    return true;
  }

  offer(proof: Proof): void {
    this.offered = proof;
    if (proof.token !== undefined) this.refused.delete(proof.token);
  }

  /**
   * The next proof to try. A stale link must not sign a browser out, so the stored secret is tried too.
   * A pairing code comes last: it would exchange a good secret for a credential that can be revoked.
   */
  nextProof(): Proof | undefined {
    const tokens = [this.offered.token, this.store.load<string>("secret"), this.accepted];
    const token = tokens.find((each) => each !== undefined && !this.refused.has(each));
    if (token !== undefined) return { token };
    return this.offered.pair === undefined ? undefined : { pair: this.offered.pair };
  }

  /** The token that the hub has accepted. It also signs in to the hub's other machines. */
  get inUse(): Proof {
    return { token: this.accepted };
  }

  /** Stores the proof that worked. `credential` is what a pairing code was exchanged for. */
  noteAccepted(proof: Proof, credential: string | null): { leftCodeUnused: boolean } {
    const leftCodeUnused = this.offered.pair !== undefined && proof.pair === undefined;
    // Reconnecting with an old token must not replace one that another tab has stored since.
    const stored = this.store.load<string>("secret");
    const isNew = credential !== null || proof.token === this.offered.token;
    this.accepted = credential ?? proof.token;
    if (isNew || stored === undefined || this.refused.has(stored)) this.store.save("secret", this.accepted);
    this.offered = {};
    return { leftCodeUnused };
  }

  /** A refused token stays stored, so that a revoked device is told so at each visit. */
  noteRefused(proof: Proof): void {
    if (proof.token === undefined) this.offered = {};
    else this.refused.add(proof.token);
  }
}
