/** A chunk of its own, which runs while the browser still fetches and parses the rest of the page. */

import { ROOT } from "./browser/root";
import { socketTo } from "./browser/socket";
import { warmUpLexer } from "./text/blocks";

export const firstSocket = socketTo(ROOT);

if (/[?&]run=|\/replay\//.test(location.href)) warmUpLexer();
