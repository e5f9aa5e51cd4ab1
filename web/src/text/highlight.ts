/** The highlighter, with the languages that most sessions show. The others weigh twice as much, and load apart. */

import hljs from "highlight.js/lib/core";
import bash from "highlight.js/lib/languages/bash";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import python from "highlight.js/lib/languages/python";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";

for (const [name, grammar] of Object.entries({ bash, javascript, json, python, typescript, xml })) {
  hljs.registerLanguage(name, grammar);
}

export function knows(language: string): boolean {
  return hljs.getLanguage(language) !== undefined;
}

/** HTML in which highlight.js has escaped all of the code. */
export function highlight(code: string, language: string): string {
  return hljs.highlight(code, { language, ignoreIllegals: true }).value;
}
