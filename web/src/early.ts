/** A chunk of its own, which runs while the browser still fetches and parses the rest of the page. */

import { ROOT } from "./browser/root";
import { socketTo } from "./browser/socket";
import { warmUpLexer } from "./text/blocks";

export const firstSocket = socketTo(ROOT);

// The first use of `Intl` lists every locale, which takes as long as drawing the sidebar.
new Intl.Collator();
if (/[?&]run=|\/replay\//.test(location.href)) warmUpLexer();
