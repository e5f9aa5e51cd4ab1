import { File, FileCode, FileImage, FileText, Folder, type LucideIcon } from "lucide-preact";

const ICONS: [RegExp, LucideIcon][] = [
  [/\/$/, Folder],
  [/\.(avif|bmp|gif|ico|jpe?g|png|svg|webp)$/i, FileImage],
  [/\.(markdown|mdx?|rst|txt)$/i, FileText],
  [/\.([cm]?[jt]sx?|c|cpp|cs|css|go|h|html|java|kt|php|py|rb|rs|scss|sh|sql|svelte|swift|vue)$/i, FileCode],
];

export const iconOf = (path: string): LucideIcon =>
  ICONS.find(([pattern]) => pattern.test(path))?.[1] ?? File;
