export interface DiffRow {
  sign: "+" | "-" | " " | "gap";
  text: string;
}

export function linesAs(sign: DiffRow["sign"], text: string): DiffRow[] {
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  return lines.map((line) => ({ sign, text: line }));
}

/** A diff that removes every old line and adds every new one. It stands in when the shortest diff is not at hand. */
export function wholesale(before: string, after: string): DiffRow[] {
  return [...linesAs("-", before), ...linesAs("+", after)];
}
