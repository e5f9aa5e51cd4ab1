import { X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { IconButton } from "../design/buttons";
import { FORMATS } from "../service/images";
import { t } from "../wording";

/** The images of the message being written, in sending order. */
export function Attached({ images, onRemove }: { images: Blob[]; onRemove(image: Blob): void }): JSX.Element {
  return (
    <ol class="attached plain-list" aria-label={t.images.attached}>
      {images.map((image, index) => (
        <li key={image} class="flex-row">
          <Thumbnail image={image} label={t.images.nth(index + 1)} />
          <span>
            <strong>{FORMATS.get(image.type)}</strong> <span class="muted">{t.common.bytes(image.size)}</span>
          </span>
          <IconButton icon={X} label={t.images.remove(index + 1)} onClick={() => onRemove(image)} />
        </li>
      ))}
    </ol>
  );
}

function Thumbnail({ image, label }: { image: Blob; label: string }): JSX.Element {
  const address = useMemo(() => URL.createObjectURL(image), [image]);
  useEffect(() => () => URL.revokeObjectURL(address), [address]);
  return <img src={address} alt={label} />;
}
