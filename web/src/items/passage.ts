import { holdsAll } from "../wording/format";

export type Part = "input" | "result";

/** A place in a thread that a link leads to, with the words to mark there. */
export class Passage {
  private constructor(
    /** An item of this thread. */
    readonly item: string,
    /** If the passage lies deeper: an item of that one's track, then of this one's, and so on. */
    private readonly inner: string[],
    private readonly part: Part,
    readonly marks: string[],
    /** `seen` is set once the person has seen the passage. The view then never jumps to it again. */
    readonly arrival: { seen: boolean },
  ) {}

  static namedBy(query: URLSearchParams, arrival: { seen: boolean }): Passage | undefined {
    const item = query.get("item");
    const part = query.get("part") === "result" ? "result" : "input";
    return item ? new Passage(item, query.getAll("inner"), part, query.getAll("mark"), arrival) : undefined;
  }

  /** Whether it is in that item itself, and in that part of it if it is a call. */
  isIn(item: string, part = this.part): boolean {
    return item === this.item && this.inner.length === 0 && part === this.part;
  }

  /** The passage relative to that call's track, or undefined if it does not lie in that track. */
  within(call: string): Passage | undefined {
    const [item, ...inner] = call === this.item ? this.inner : [];
    return item ? new Passage(item, inner, this.part, this.marks, this.arrival) : undefined;
  }

  isHeldBy(text: string): boolean {
    return holdsAll(text, this.marks.join(" "));
  }
}
