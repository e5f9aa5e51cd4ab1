import { signal } from "@preact/signals";
import { FILE_BYTES, FILE_PIECE_BYTES, MESSAGE_FILES, PENDING_IMAGE_BYTES } from "../protocol";
import { t } from "../wording";
import type { Connection } from "./Connection";
import { asFailure, Failure } from "./Failure";
import { checkedImage, FORMATS } from "./images";

/** An image is held as a bare `Blob`, and goes to the model. Anything else keeps its name, and goes to the disk. */
export const isFile = (attachment: Blob): attachment is File => attachment instanceof File;

/** The images and files of a message that is being written. They survive a reload, and tabs share them. */
export class Attachments {
  readonly all = signal<Blob[]>([]);
  /** Settles once all that was offered so far is in the list, or refused. */
  ready = Promise.resolve();

  constructor(
    private readonly connection: Connection,
    private readonly key: string,
    readonly failure = signal<Failure | undefined>(undefined),
  ) {
    connection.store.follow<number>(`imagesAt.${key}`, (at) => {
      this.ready = this.ready.then(async () => {
        this.all.value = at ? await connection.store.loadImages(`draft.${key}`) : [];
      });
    });
  }

  set(all: Blob[]): Promise<void> {
    this.all.value = all;
    return this.keep(all);
  }

  private async keep(all: Blob[]): Promise<void> {
    const { store } = this.connection;
    await store.saveImages(`draft.${this.key}`, all);
    store.save(`imagesAt.${this.key}`, all.length ? Date.now() : undefined);
  }

  /** One that is refused does not stop the others. For an agent that takes no images, an image is a file like any other. */
  readonly add = (files: File[], takesImages = true): void => {
    this.failure.value = undefined;
    for (const file of files) {
      this.ready = this.ready
        .then(async () => {
          const added = await (takesImages && FORMATS.has(file.type)
            ? checkedImage(file)
            : checkedFile(file));
          const all = withinLimits([...this.all.peek(), added]);
          // Shown only once it is stored, so that a reload loses nothing that was on the screen.
          await this.keep(all);
          this.all.value = all;
        })
        .catch((error) => {
          this.failure.value = asFailure(error);
        });
    }
  };
}

function withinLimits(all: Blob[]): Blob[] {
  if (all.filter(isFile).length > MESSAGE_FILES) throw new Failure("limit", t.files.tooMany(MESSAGE_FILES));
  if (all.reduce((bytes, each) => bytes + (isFile(each) ? 0 : each.size), 0) > PENDING_IMAGE_BYTES)
    throw new Failure("limit", t.images.tooMany(PENDING_IMAGE_BYTES));
  return all;
}

/** Gives a copy, since the file can change or go before the message is sent. */
async function checkedFile(file: File): Promise<File> {
  if (file.size > FILE_BYTES)
    throw new Failure("bad_file", t.images.tooLarge(file.name, file.size, FILE_BYTES));
  try {
    return new File([await file.arrayBuffer()], file.name, { type: file.type });
  } catch {
    throw new Failure("bad_file", t.files.unreadable(file.name));
  }
}

function asBase64(piece: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Failure("bad_file", t.images.notKept));
    reader.readAsDataURL(piece);
  });
}

async function uploadFile({ call }: Connection, content: File): Promise<string> {
  let [file, start]: [string | undefined, number] = [undefined, 0];
  do {
    const data = await asBase64(content.slice(start, start + FILE_PIECE_BYTES));
    const reply: { file: string } = await call({ type: "upload_file", name: content.name, data, file });
    file = reply.file;
    start += FILE_PIECE_BYTES;
  } while (start < content.size);
  return file;
}

/** Gives the fields by which one `send` or `start` on this connection cites them. */
export async function upload(
  connection: Connection,
  all: Blob[],
): Promise<{ images: string[]; files: string[] }> {
  const cited = { images: [] as string[], files: [] as string[] };
  // The files go first: if one is refused, no image is left waiting in the service's memory.
  for (const file of all.filter(isFile)) cited.files.push(await uploadFile(connection, file));
  for (const image of all) if (!isFile(image)) cited.images.push(await connection.upload(image));
  return cited;
}
