import { AGENT_TITLES, DEFAULT_AGENT } from "../protocol";
import { glossary } from "./terms";

type Name = string | null | undefined;

/** A run or session from before there were other agents has no agent's name, and is the default agent's. */
export const isDefaultAgent = (agent: Name): boolean => !agent || agent === DEFAULT_AGENT;

/** An agent from `config.toml` goes by its name there. */
export const agentTitle = (agent: Name): string => glossary(AGENT_TITLES)(agent || DEFAULT_AGENT);

/** As one would address it: "Claude", for Claude Code. */
export const shortTitle = (agent: Name): string => agentTitle(agent).replace(/ (Code|CLI)$/, "");
