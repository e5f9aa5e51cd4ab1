// The service names each attached file on a line of its own, at the end of the message.
const LINE = /^Attached file: (\/.*\/attachments\/[0-9a-f-]{36}\/(.+))$/gm;

export interface AttachedFile {
  name: string;
  path: string;
}

export function splitAttached(text: string): { words: string; files: AttachedFile[] } {
  const files = [...text.matchAll(LINE)].map(([, path = "", name = ""]) => ({ name, path }));
  return { words: files.length ? text.replace(LINE, "").trimEnd() : text, files };
}
