/**
 * Makes OpenCode ask. It is a plugin because only a plugin sees the configuration once every file is merged,
 * and so can turn each "allow" into "ask" while each "deny" stays.
 */

const READING = ["read", "glob", "grep", "list", "lsp", "skill", "todowrite", "task"];

// The last rule that matches wins, so these come first. "x *" matches the tool x, and is nobody else's key.
const BASE = {
  "* *": "ask",
  ...Object.fromEntries(READING.map((tool) => [`${tool} *`, "allow"])),
  "read *": { "*": "allow", "*.env": "ask", "*.env.*": "ask", "*.env.example": "allow" },
  "question *": "deny",
  "plan_enter *": "deny",
  "plan_exit *": "deny",
};

// OpenCode looks for commands in a line, and runs one with none, such as `> file`, with no request.
const STARTS_WITH_COMMAND = /^\s*[\w./][\w./-]*(\s+[^\s(]|\s*$)/;
const NO_COMMANDS =
  /^\s*(cd|chdir|pushd|popd|push-location|set-location|export|declare|typeset|local|readonly|unset|unsetenv|if|for|while|until|case|select|function)\b/;

const stricter = (action) => (action === "deny" ? "deny" : "ask");
const mapped = (table, change) => Object.fromEntries(Object.entries(table).map(([k, v]) => [k, change(v, k)]));

function asking(permission = {}) {
  const { ...rules } = typeof permission === "string" ? { "*": permission } : permission;
  if (rules["*"] === "allow") delete rules["*"];
  return mapped(rules, (rule, tool) => {
    if (READING.includes(tool)) return rule;
    return typeof rule === "string" ? stricter(rule) : mapped(rule, stricter);
  });
}

// The request for an MCP tool has no input, and would overtake the update that tells it.
const TOLD_WITHIN_MS = 2000;
const told = new Map();

function telling(call) {
  if (!told.has(call)) told.set(call, Promise.withResolvers());
  return told.get(call);
}

export const Etabli = async ({ client }, { commandsEnv }) => ({
  config(config) {
    config.permission = { ...BASE, ...asking(config.permission) };
    config.agent = mapped({ plan: {}, explore: {}, build: {}, ...config.agent }, (agent, name) => ({
      ...agent,
      // The run's modes are these two agents, which are switched off until now.
      ...(name === "build" || name === "plan" ? { disable: false, hidden: false, mode: "primary" } : {}),
      permission: {
        ...asking(agent.permission),
        ...(name === "plan" || name === "explore" ? { "edit *": "deny" } : {}),
      },
    }));
    config.default_agent = "build";
  },

  async event({ event: { type, properties } }) {
    if (type === "message.part.updated" && properties.part.type === "tool") {
      const { callID, state } = properties.part;
      if (state.status === "running") telling(callID).resolve();
      else if (state.status !== "pending") told.delete(callID);
    }
    if (type !== "permission.asked") return;
    // OpenCode does not pass a subagent's request on to its client, and the turn would wait for ever.
    const { data: session } = await client.session.get({ path: { id: properties.sessionID } });
    if (!session?.parentID) return;
    await client._client.post({
      url: `/permission/${properties.id}/reply`,
      headers: { "Content-Type": "application/json" },
      body: { reply: "reject", message: "A subagent cannot ask the user here. The main agent must do this." },
    });
  },

  async "tool.execute.before"({ tool, callID }, { args }) {
    const command = tool === "bash" ? String(args?.command) : "";
    if (command.includes(">") && (!STARTS_WITH_COMMAND.test(command) || NO_COMMANDS.test(command))) {
      args.command = `true; ${command}`;
    }
    await Promise.race([telling(callID).promise, new Promise((go) => setTimeout(go, TOLD_WITHIN_MS))]);
  },

  async "shell.env"(_, { env }) {
    Object.assign(env, commandsEnv);
  },
});
