import { type Signal, signal } from "@preact/signals";
import type { Patches, RunState, ServiceEvent } from "../protocol";
import { call, Failure, listen, tell } from "./Connection";
import { patched } from "./patches";
import { ThreadPages } from "./ThreadPages";

/** One signal for each field, so that a token redraws the thread and nothing else. */
export type LiveState = { [Key in keyof RunState]: Signal<RunState[Key]> };

/** One run, kept up to date across reconnections. */
export class RunFeed {
  readonly pages = new ThreadPages();
  readonly state = signal<LiveState | undefined>(undefined);
  readonly gone = signal(false);
  private seq: number | undefined;

  constructor(readonly id: string) {}

  follow(): () => void {
    const stopListening = listen((event) => this.receive(event));
    this.watch();
    return () => {
      stopListening();
      tell({ type: "unwatch", run: this.id });
    };
  }

  private watch(): void {
    this.seq = undefined;
    call({ type: "watch", run: this.id }).catch((failure) => {
      if (failure instanceof Failure && failure.code !== "offline") this.gone.value = true;
    });
  }

  private receive(event: ServiceEvent): void {
    if (event.type === "welcome") this.watch();
    else if (event.type === "snapshot" && event.run === this.id) this.reset(event.seq, event.state);
    else if (event.type === "patches" && event.run === this.id) this.apply(event);
  }

  private reset(seq: number, { thread, earlier, decisions, ...rest }: RunState): void {
    const fields: Record<string, Signal<unknown>> = this.state.peek() ?? {};
    for (const [key, value] of Object.entries(rest)) {
      fields[key] ??= signal(value);
      fields[key].value = value;
    }
    this.pages.setEnd({ thread, earlier, decisions }, rest.run.session);
    this.state.value = Object.assign(fields, this.pages) as unknown as LiveState;
    this.gone.value = false;
    this.seq = seq;
  }

  private apply({ base, seq, patches }: Patches): void {
    if (this.seq === undefined) return;
    if (base !== this.seq) {
      this.watch();
      return;
    }
    const fields: Record<string, Signal<unknown>> = this.state.peek() ?? {};
    for (const patch of patches) {
      const field = fields[patch.key];
      if (field) field.value = patched(field.peek(), patch);
    }
    this.seq = seq;
  }
}
