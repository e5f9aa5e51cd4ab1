import { SLICE_BYTES, type Slice } from "../protocol";

export type SliceReader = (offset: number | null, length: number) => Promise<Slice>;

const KEPT_FOR_MS = 60_000;

/**
 * Saves a long text as a file. It stops at the size that the text had at first, since a command may still be writing.
 */
export async function download(name: string, read: SliceReader): Promise<void> {
  let slice = await read(0, SLICE_BYTES);
  const size = slice.size;
  const parts = [new Blob([slice.text])];
  while (slice.end < size && slice.end > slice.start) {
    slice = await read(slice.end, SLICE_BYTES);
    parts.push(new Blob([slice.text]));
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_FOR_MS);
}
