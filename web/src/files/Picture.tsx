import { ImageOff } from "lucide-preact";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Placeholder } from "../design/Placeholder";
import type { StoredImage } from "../protocol";
import { sourceOf } from "../service/images";
import { t } from "../wording/filesPane";

export function Picture({
  image,
  name,
  bytes,
}: {
  image: StoredImage;
  name: string;
  bytes: number;
}): JSX.Element {
  const source = useMemo(() => sourceOf(image), [image]);
  const [size, setSize] = useState("");
  const [broken, setBroken] = useState<StoredImage | undefined>(undefined);
  if (broken === image) return <Placeholder icon={ImageOff} title={t.filesPane.brokenImage} />;
  return (
    <figure class="picture">
      <img
        src={source}
        alt={name}
        onLoad={({ currentTarget: shown }) => setSize(`${shown.naturalWidth} × ${shown.naturalHeight}`)}
        onError={() => setBroken(image)}
      />
      <figcaption class="small muted">{[size, t.common.bytes(bytes)].filter(Boolean).join(" · ")}</figcaption>
    </figure>
  );
}
