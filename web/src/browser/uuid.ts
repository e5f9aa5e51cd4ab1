// Plain HTTP beyond localhost has no crypto.randomUUID.
export function newUuid(): string {
  const digits = [...crypto.getRandomValues(new Uint8Array(32))].map((byte) => (byte % 16).toString(16));
  return digits
    .with(12, "4")
    .with(16, "8")
    .join("")
    .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
