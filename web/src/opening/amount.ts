/** Reads a typed amount of dollars. Gives null for an empty field, and NaN for anything but a positive amount. */
export function readAmount(typed: string): number | null {
  const text = typed.replace(/[\s$]/g, "");
  if (!text) return null;
  // A comma is a decimal mark only before two digits at most. "1,000" is refused, since it could mean 1 or 1000.
  const amount = /^\d*(\.\d*|,\d{0,2})?$/.test(text) ? Number(text.replace(",", ".")) : Number.NaN;
  return amount > 0 && Number.isFinite(amount) ? amount : Number.NaN;
}
