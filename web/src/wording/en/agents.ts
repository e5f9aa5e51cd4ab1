import type { Caveat } from "../../protocol";

export const agents = {
  caveats: {
    may_not_ask: (agent) =>
      `Établi cannot make ${agent} ask. It may run commands and change files with no request, in any mode.`,
    unasked: (agent, what) => `${agent} asks first, except for ${what}.`,
  } as Record<Caveat["code"], (agent: string, subject: string) => string>,
};
