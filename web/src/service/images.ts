import type { StoredImage } from "../protocol";
import { IMAGE_BYTES } from "../protocol";
import { t } from "../wording";
import { Failure } from "./Failure";

export const FORMATS = new Map([
  ["image/png", "PNG"],
  ["image/jpeg", "JPEG"],
  ["image/gif", "GIF"],
  ["image/webp", "WebP"],
]);

// The model sees an image as squares of this many pixels, each of which is a token.
const PATCH_PX = 28;

export function visualTokens(width: number, height: number): number {
  return Math.ceil(width / PATCH_PX) * Math.ceil(height / PATCH_PX);
}

/** Checks an image and gives a copy of it, since the file can change or go before the message is sent. */
export async function checkedImage(file: File): Promise<Blob> {
  if (file.size > IMAGE_BYTES)
    throw new Failure("bad_image", t.images.tooLarge(file.name, file.size, IMAGE_BYTES));
  try {
    const image = new Blob([await file.arrayBuffer()], { type: file.type });
    (await createImageBitmap(image)).close();
    return image;
  } catch {
    throw new Failure("bad_image", t.images.damaged(file.name));
  }
}

/** An address for an `img`, in which an SVG runs no script and loads nothing. */
export const sourceOf = ({ media_type, base64 }: StoredImage): string =>
  `data:${media_type};base64,${base64}`;
