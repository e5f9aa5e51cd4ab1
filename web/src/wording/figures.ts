/** Numbers as a language writes them. `byteUnits` go up by 1,024. */
export function figures(locale: string, byteUnits: string[], day: string) {
  const format = (options: Intl.NumberFormatOptions): ((value: number) => string) => {
    // Made on first use: each costs a moment, and most screens need few.
    let formatter: Intl.NumberFormat | undefined;
    return (value) => {
      formatter ??= new Intl.NumberFormat(locale, options);
      return formatter.format(value);
    };
  };
  const tenths = format({ maximumFractionDigits: 1 });
  return {
    number: format({}),
    compact: format({ notation: "compact", maximumFractionDigits: 1 }),
    percent: format({ style: "percent" }),
    dollars: format({ style: "currency", currency: "USD", currencyDisplay: "narrowSymbol" }),
    bytes(value: number): string {
      const power = Math.min(byteUnits.length - 1, Math.floor(Math.log2(Math.max(1, value)) / 10));
      return `${tenths(value / 1024 ** power)}\u00a0${byteUnits[power]}`;
    },
    /** Finer than `span`: 1 h 5 min, 3 min 20 s, 0.4 s. */
    duration(seconds: number): string {
      const [whole, minutes] = [Math.floor(seconds), Math.floor(seconds / 60)];
      if (minutes === 0) return `${tenths(seconds)}\u00a0s`;
      if (minutes < 60) return `${minutes}\u00a0min ${whole % 60}\u00a0s`;
      return `${Math.floor(minutes / 60)}\u00a0h ${minutes % 60}\u00a0min`;
    },
    moment(seconds: number): string {
      const date = new Date(seconds * 1000);
      const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
      return date.toLocaleString(locale, {
        year,
        month: "short",
        day: "numeric",
        hour: "numeric",
        minute: "2-digit",
      });
    },
    /** A moment within a week: its time, after its weekday unless it is today. */
    soon(seconds: number): string {
      const date = new Date(seconds * 1000);
      const weekday = date.toDateString() === new Date().toDateString() ? undefined : "short";
      return date.toLocaleString(locale, { weekday, hour: "numeric", minute: "2-digit" });
    },
    /** Formats a day that is given as 2026-12-25. */
    date: (day: string, parts: Intl.DateTimeFormatOptions): string =>
      new Date(day).toLocaleDateString(locale, { ...parts, timeZone: "UTC" }),
    /** A time to wait, in two units: 1 d 23 h, 2 h 5 min, 25 min. */
    delay(seconds: number): string {
      const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
      if (minutes === 0) return `${Math.max(0, Math.floor(seconds))}\u00a0s`;
      if (hours === 0) return `${minutes}\u00a0min`;
      if (hours < 24) return `${hours}\u00a0h ${minutes % 60}\u00a0min`;
      return `${Math.floor(hours / 24)}\u00a0${day} ${hours % 24}\u00a0h`;
    },
    span(seconds: number): string {
      if (seconds < 60) return `${Math.max(0, Math.floor(seconds))}\u00a0s`;
      if (seconds < 3600) return `${Math.floor(seconds / 60)}\u00a0min`;
      return seconds < 86400
        ? `${Math.floor(seconds / 3600)}\u00a0h`
        : `${Math.floor(seconds / 86400)}\u00a0${day}`;
    },
  };
}
