export interface DiffRow {
  sign: "+" | "-" | " " | "gap";
  text: string;
}

export function linesAs(sign: DiffRow["sign"], text: string): DiffRow[] {
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  return lines.map((line) => ({ sign, text: line }));
}

/** A true diff, if not the shortest. */
export function wholesale(before: string, after: string): DiffRow[] {
  return [...linesAs("-", before), ...linesAs("+", after)];
}
