import { t } from ".";

export function folderName(path: string): string {
  return path.split("/").findLast(Boolean) ?? path;
}

/** A run that has had no message yet goes by its folder. */
export const titleOf = ({ title, cwd }: { title: string; cwd: string }): string =>
  title || folderName(cwd) || t.runs.nameless;

export function relativeTo(folder: string | null, path: string): string {
  return folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;
}

/** 0:07, 14:59, 1:02:03. */
export function stopwatch(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  const two = (value: number): string => String(value).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`;
  return `${head}:${two(whole % 60)}`;
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

export function modelName(id: string): string {
  return id.replace(/^claude-/, "");
}

const plain = (text: string): string => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Tests whether a text holds every word that was typed, whatever their case and accents. */
export function holderOf(typed: string): (text: string) => boolean {
  const words = plain(typed).split(/\s+/);
  return (text) => {
    const held = plain(text);
    return words.every((word) => held.includes(word));
  };
}

export const holdsAll = (text: string, typed: string): boolean => holderOf(typed)(text);

/** A run's repository, with its machine unless that is the hub. */
export const placeOf = ({ repository, machine }: { repository: string; machine: string | null }): string =>
  machine ? `${folderName(repository)} · ${machine}` : folderName(repository);
