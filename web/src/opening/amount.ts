/** Null for no cap, and NaN for what is no amount. */
export function readAmount(typed: string): number | null {
  const text = typed.replace(/[\s$]/g, "");
  if (!text) return null;
  // A comma before three digits could as well set off thousands, which would make the cap a thousand times off.
  const amount = /^\d*(\.\d*|,\d{0,2})?$/.test(text) ? Number(text.replace(",", ".")) : Number.NaN;
  return amount > 0 && Number.isFinite(amount) ? amount : Number.NaN;
}
