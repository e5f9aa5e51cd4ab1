import { sourceOf } from "../service/images";
import "./pictures.css";
import { ImageOff } from "lucide-preact";
import type { JSX } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "../design/Dialog";
import { Spinner } from "../design/Placeholder";
import type { ImageInfo } from "../protocol";
import { FORMATS, visualTokens } from "../service/images";
import { useLookup } from "../service/useLookup";
import { t } from "../wording";
import { ThreadSetting } from "./setting";

// Images are read from the transcript, which is written a moment after the thread. So a failed read is retried.
const RETRY_MS = 250;
const RETRIES = 20;

export function Pictures({ item, images }: { item: string; images: ImageInfo[] }): JSX.Element | null {
  if (images.length === 0) return null;
  return (
    <div class="pictures">
      {images.map((info, index) => (
        <Picture key={index} item={item} index={index} info={info} />
      ))}
    </div>
  );
}

function Picture({ item, index, info }: { item: string; index: number; info: ImageInfo }): JSX.Element {
  const { session, track } = useContext(ThreadSetting);
  const figure = useRef<HTMLElement>(null);
  const [seen, setSeen] = useState(false);
  const [tries, setTries] = useState(0);
  const [size, setSize] = useState<[number, number] | "broken" | undefined>(undefined);
  const [enlarged, setEnlarged] = useState(false);
  const { value, failure } = useLookup(
    seen && session ? { type: "read_image", session, track, item, index } : undefined,
    tries,
  );
  // Kept, since a lookup forgets its answer while the service is away.
  const source = useRef<string | undefined>(undefined);
  if (value && FORMATS.has(value.media_type)) source.current ??= sourceOf(value);

  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((each) => each.isIntersecting) && setSeen(true),
    );
    if (figure.current) observer.observe(figure.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (!failure || failure.code === "offline" || tries >= RETRIES) return;
    const timer = setTimeout(() => setTries(tries + 1), RETRY_MS);
    return () => clearTimeout(timer);
  }, [failure]);

  const label = t.images.nth(index + 1);
  const lost = size === "broken" || (!source.current && (value !== undefined || tries >= RETRIES));
  const facts = [FORMATS.get(info.media_type), t.common.bytes(info.bytes)];
  if (Array.isArray(size)) facts.push(size.join("×"), t.common.tokens(visualTokens(...size)));
  return (
    <figure ref={figure}>
      {source.current && !lost ? (
        <button type="button" class="frame" title={t.images.enlarge} onClick={() => setEnlarged(true)}>
          <img
            src={source.current}
            alt={label}
            onLoad={({ currentTarget: image }) => setSize([image.naturalWidth, image.naturalHeight])}
            onError={() => setSize("broken")}
          />
        </button>
      ) : (
        <div class="frame">{lost ? <ImageOff /> : <Spinner />}</div>
      )}
      <figcaption class="small muted">{lost ? t.images.lost : facts.filter(Boolean).join(" · ")}</figcaption>
      {enlarged && (
        <Dialog title={label} shape="wide" onClose={() => setEnlarged(false)}>
          <img class="enlarged" src={source.current} alt={label} tabIndex={0} />
        </Dialog>
      )}
    </figure>
  );
}
