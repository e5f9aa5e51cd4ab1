/** The path under which the page is served, with its last slash. A proxy can put it anywhere. */
export const ROOT = /^(.*\/)assets\//.exec(new URL(import.meta.url).pathname)?.[1] ?? "/";
