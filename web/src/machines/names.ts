/** A name for a machine that was given none: its host's, without the user, the domain or the port. */
export function nameFor(destination: string): string {
  const host = destination
    .trim()
    .replace(/^ssh:\/\//, "")
    .replace(/^.*@/, "");
  const isAddress = /^[\d.]+(:\d+)?$/.test(host) || /:.*:/.test(host);
  const name = isAddress ? host : (host.split(/[.:]/)[0] ?? "");
  return name.replace(/[^a-z0-9_]+/gi, "-").replace(/^-|-$/g, "");
}

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}
