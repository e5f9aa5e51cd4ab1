import { signal } from "@preact/signals";

/** A service's time, from which a phone's clock can be minutes away. */
export class Clock {
  /** In seconds. It ticks, so whatever shows it redraws by itself. */
  readonly now = signal(Date.now() / 1000);
  private timer: ReturnType<typeof setInterval> | undefined;

  set(serviceNow: number): void {
    const offset = serviceNow - Date.now() / 1000;
    this.now.value = serviceNow;
    clearInterval(this.timer);
    this.timer = setInterval(() => {
      this.now.value = Date.now() / 1000 + offset;
    }, 500);
  }
}
