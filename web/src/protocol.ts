// Generated from protocol/ by `make types`. Do not edit.

export const PROTOCOL_VERSION = 1;
export const SCHEDULED_MARK = "5c4ed01e";
export const KIB = 1024;
export const MIB = 1048576;
export const PROMPT_CHARS = 1000000;
export const IMAGE_BYTES = 5242880;
export const PENDING_IMAGE_BYTES = 67108864;
export const QUEUED_PROMPTS = 100;
export const QUEUED_CHARS = 4000000;
export const QUEUED_BYTES = 134217728;
export const PATH_CHARS = 4096;
export const FILE_BYTES = 104857600;
export const FILE_PIECE_BYTES = 1048576;
export const MESSAGE_FILES = 20;
export const RUN_FILE_BYTES = 1073741824;
export const EXTRA_FOLDERS = 32;
export const VARIABLES = 100;
export const VARIABLE_CHARS = 32000;
export const PROJECT_FILE_BYTES = 262144;
export const RUN_PORTS = 10;
export const SETUP_OUTPUT_BYTES = 8388608;
export const CONNECTIONS = 512;
export const HTTP_HEAD_BYTES = 16384;
export const HANDSHAKE_SECONDS = 10;
export const SOCKET_MESSAGE_BYTES = 8388608;
export const COMMANDS_IN_FLIGHT = 128;
export const COMMANDS_PER_SECOND = 500;
export const COMMAND_BURST = 2000;
export const WATCHED_RUNS = 128;
export const PING_SECONDS = 20;
export const UNSENT_PATCH_BYTES = 4194304;
export const UNSENT_REPLY_BYTES = 67108864;
export const FRAME_BYTES = 100663296;
export const UNSENT_PIPE_BYTES = 134217728;
export const CLI_MESSAGE_BYTES = 134217728;
export const AGENT_START_SECONDS = 90;
export const AGENT_ANSWER_SECONDS = 20;
export const AGENT_LINE_BYTES = 67108864;
export const AGENT_REQUESTS = 100;
export const AGENT_UNREAD_MESSAGES = 10000;
export const HELPER_CALLS = 64;
export const HELPER_CALL_SECONDS = 60;
export const WINDOW_ITEMS = 200;
export const WINDOW_CHARS = 1000000;
export const TOOL_TEXT_CHARS = 32000;
export const REPLACED_BYTES = 256000;
export const SLICE_BYTES = 2097152;
export const FILES_INDEXED = 500000;
export const FILE_MATCHES = 50;
export const FOLDER_ENTRIES = 500;
export const FILE_PAGE_BYTES = 524288;
export const FILE_PAGE_LINES = 10000;
export const VIEWED_IMAGE_BYTES = 10485760;
export const PAGE_ENTRIES = 5000;
export const USAGE_DAYS = 100000;
export const SEARCH_CHARS = 500;
export const SEARCHED_INPUT_CHARS = 2000;
export const SEARCHED_RESULT_CHARS = 500;
export const SEARCHED_LOG_END_CHARS = 4000;
export const TERMINAL_BACKLOG_BYTES = 33554432;
export const TERMINAL_READ_BYTES = 524288;
export const TERMINAL_INPUT_BYTES = 8388608;
export const TERMINAL_CELLS = 1000;
export const SHELLS = 48;
export const SHELLS_OF_A_RUN = 12;
export const SHELL_COMMAND_CHARS = 32000;
export const SHELL_BACKLOG_BYTES = 1048576;
export const SHELL_SCROLLBACK_LINES = 5000;
export const SHELL_REPORT_CHARS = 30000;
export const PREVIEWS = 10;
export const PREVIEW_TICKETS = 100;
export const PREVIEW_TICKET_SECONDS = 300;
export const CHANGED_FILES = 10000;
export const DIFF_BYTES = 4194304;
export const DIFF_LINES = 100000;
export const DIFF_LINE_CHARS = 2000;
export const SNAPSHOT_FILE_BYTES = 33554432;
export const SNAPSHOT_BYTES = 268435456;
export const SNAPSHOT_NEW_FILES = 10000;
export const LOSSES_NAMED = 10000;
export const JOB_OUTPUT_BYTES = 2097152;
export const JOBS_KEPT = 50;
export const CHECK_LOG_CHARS = 8000;
export const COMMIT_MESSAGE_CHARS = 60000;
export const GROUP_RUNS = 6;
export const REVIEWED_DIFF_CHARS = 100000;
export const REVIEWED_FILES = 300;
export const REVIEWED_TASK_CHARS = 8000;
export const SCHEDULES = 2000;
export const FAST_SCHEDULES = 50;
export const SCHEDULED_CHARS = 100000;
export const LISTED_CHARS = 500;
export const FIRINGS_KEPT = 100;
export const MISSED_LISTED = 20;
export const MISSED_COUNTED = 1000;
export const SENT_MESSAGES_KEPT = 20;
export const MACHINES = 100;
export const LINK_CHANNELS = 256;
export const LINK_MESSAGE_BYTES = 67108864;
export const LINK_SILENCE_SECONDS = 9;
export const LINK_ANSWER_SECONDS = 30;
export const LINK_EVENTS_PER_SECOND = 1000;
export const LINK_EVENT_BURST = 20000;
export const LINK_TERMINAL_READ_BYTES = 131072;
export const LINK_PREAMBLE_BYTES = 1048576;
export const DEVICES = 100;
export const PAIRING_SECONDS = 300;
export const FAILED_ATTEMPTS_PER_MINUTE = 10;
export const LOOK_SECONDS = 60;
export const NOTIFICATION_SECONDS = 30;
export const UNSENT_NOTIFICATIONS = 100;
export const MACHINE_RUNS = 10000;
export const MACHINE_LISTING_BYTES = 16777216;
export const MACHINE_ROW_BYTES = 1048576;
export const MACHINE_ROWS_PER_SECOND = 1000;
export const HELD_MESSAGES = 200;
export const HELD_CHARS = 4000000;
export const CLONES_TRIED = 200;
export const CLONE_ROOTS = 4;
export const CLONE_REMOTES = 50;
export const LOGGED_NOTIFICATIONS = 100;
export const DECISION_CHARS = 2000;
export const STOP_SECONDS = 5.0;
export const ENDED_RUNS_TOLD = 50;
export const FINISHED_COMMANDS_KEPT = 50;
export const LIMIT_TRIES = 5;
export const NEVER = 253402300799;
export const CAPABILITIES: Record<string, Run["capabilities"]> = {"claude-sdk": ["listings", "stop_command", "restore_files", "prompt_ids", "move", "steer", "controls", "sandbox", "budget", "limit_resets", "models", "effort", "rewind", "images", "extra_folders", "denial_reason", "resources", "rules", "servers"], "claude-terminal": ["screen", "own_trust", "move", "models", "effort", "rewind", "images", "extra_folders", "denial_reason", "resources"], "acp": ["listings", "prompt_ids", "controls", "models", "effort", "images", "extra_folders", "stop_command"]};
export const FIRST_CAPABILITIES: typeof CAPABILITIES = {"claude-sdk": ["listings", "stop_command", "restore_files", "prompt_ids", "move"], "claude-terminal": ["screen", "own_trust", "move"]};
export const UNTOLD_CAPABILITIES: Run["capabilities"] = ["models", "effort", "rewind", "images", "extra_folders", "denial_reason", "resources"];
export const SPLIT_FROM = {"rules": "controls", "servers": "listings"} as const;
export const DEFAULT_AGENT = "claude";
export const DEFAULT_TITLE = "Claude Code";
export const AGENT_TITLES: Record<string, string> = {"claude": "Claude Code", "codex": "Codex", "opencode": "OpenCode", "gemini": "Gemini CLI"};
export const MOVES_TO: Record<string, string> = {"claude-sdk": "claude-terminal", "claude-terminal": "claude-sdk"};

export interface ImageInfo {
  media_type: string;
  bytes: number;
}

export interface Prompt {
  kind: "prompt";
  id: string;
  text: string;
  images: ImageInfo[];
  steered: boolean;
}

export interface Command {
  kind: "command";
  id: string;
  text: string;
}

export interface TextItem {
  kind: "text";
  id: string;
  text: string;
  streaming: boolean;
  note: boolean;
}

export interface Thinking {
  kind: "thinking";
  id: string;
  text: string;
  streaming: boolean;
}

export interface Tool {
  kind: "tool";
  id: string;
  text: string;
  tool: string;
  input: Record<string, unknown>;
  result: string | null;
  failed: boolean;
  input_clipped: boolean;
  result_clipped: boolean;
  images: ImageInfo[];
  answers: Record<string, string> | null;
  stopped: "denied" | "interrupted" | null;
  replaced: string | null;
}

export interface Notice {
  kind: "notice";
  id: string;
  text: string;
  code: "api_error" | "attachment" | "blocked" | "compacted" | "damaged" | "hook" | "hook_failed" | "info" | "interrupted" | "no_credentials" | "not_stored" | "output" | "task" | "timer";
  subject: string;
  images: ImageInfo[];
}

export interface SetPatch {
  op: "set";
  key: string;
  value: unknown;
}

export interface Upsert {
  op: "upsert";
  key: string;
  value: unknown;
  before?: string | null;
}

export interface Update {
  op: "update";
  key: string;
  id: string;
  fields: Record<string, unknown>;
}

export interface Append {
  op: "append";
  key: string;
  id: string;
  text: string;
}

export interface Remove {
  op: "remove";
  key: string;
  id: string;
}

export interface Demo {
  folder: string;
  prompts: string[];
}

export interface Welcome {
  type: "welcome";
  protocol: number;
  version: string;
  pid: number;
  page: string;
  now: number;
  home: string;
  max_runs: number;
  folder_dialog: boolean;
  demo: Demo | null;
  notifies: boolean;
  device: string | null;
  credential: string | null;
  choices: string[];
  features: string[];
  instance: string;
}

export interface Reply {
  type: "reply";
  id: number;
  value: unknown;
}

export interface Power {
  id: string;
  kind: "agent" | "allow" | "approval" | "command" | "directory" | "helper" | "hook" | "marketplace" | "mode" | "outside" | "plugin" | "sandbox" | "schedule" | "script" | "server" | "setting" | "setup" | "shell" | "skill" | "teardown" | "too_large" | "unreadable" | "variable" | "workflow";
  file: string;
  name: string;
  value: string;
  line: string;
}

export interface Problem {
  code: "agent_cannot" | "agent_missing" | "agent_refused" | "already_sent" | "bad_answer" | "bad_choice" | "bad_code" | "bad_destination" | "bad_file" | "bad_group" | "bad_image" | "bad_machine" | "bad_message" | "bad_project_file" | "bad_rule" | "bad_schedule" | "bad_settings" | "bad_token" | "bad_version" | "cancelled" | "cli_refused" | "conflict" | "empty_message" | "file_ignored" | "file_missing" | "file_outside" | "file_secret" | "file_unreadable" | "folder_empty" | "folder_is_file" | "folder_missing" | "folder_unreadable" | "foreign_run" | "forge_failed" | "hook_failed" | "host_key_changed" | "host_key_unknown" | "host_silent" | "host_unknown" | "hub_only" | "in_the_way" | "index_failed" | "install_failed" | "internal" | "job_failed" | "job_lost" | "job_refused" | "job_running" | "job_stopped" | "key_locked" | "key_refused" | "keys_failed" | "limit" | "link_garbled" | "link_lost" | "link_stalled" | "machine_busy" | "machine_disk_full" | "machine_exists" | "machine_is_newer" | "machine_not_started" | "machine_refused" | "machine_said" | "machine_stopped" | "machine_too_old" | "machine_unreachable" | "mode_refused" | "no_answer" | "no_changes" | "no_credentials_there" | "no_dialog" | "no_findings" | "no_output" | "no_packages" | "no_preview" | "no_python" | "no_review" | "no_sandbox" | "no_setup" | "no_shell" | "no_ssh" | "no_terminal" | "no_worktree" | "not_agreed" | "not_delivered" | "not_installed" | "not_kept" | "not_notified" | "not_our_program" | "not_ours" | "not_removed" | "not_renamed" | "not_reverted" | "not_rewound" | "not_trusted" | "only_in_terminal" | "other_version" | "over_budget" | "program_missing" | "push_rejected" | "queue_held" | "reader_failed" | "record_damaged" | "reload_refused" | "repository_busy" | "revoked" | "run_archived" | "run_ended" | "run_replaced" | "schedule_damaged" | "schedule_spent" | "session_elsewhere" | "session_in_use" | "setup_refused" | "shell_ended" | "shell_stuck" | "shutting_down" | "ssh_config_bad" | "ssh_failed" | "state_unwritable" | "still_waiting" | "still_working" | "teardown_failed" | "too_many_attempts" | "too_many_runs" | "undo_clashes" | "unknown_agent" | "unknown_device" | "unknown_item" | "unknown_job" | "unknown_machine" | "unknown_request" | "unknown_run" | "unknown_schedule" | "unknown_session" | "unknown_track" | "unreadable" | "untrusted" | "worker_hung" | "worker_not_started" | "worktree_has_work" | "worktree_kept";
  message: string;
  subject: string;
  details: string[];
  powers: Power[];
}

export interface ErrorEvent {
  type: "error";
  id: number | null;
  error: Problem;
}

export interface Setup {
  status: "cut" | "done" | "due" | "failed" | "mending" | "not_agreed" | "running" | "skipped";
  step: "command" | "files" | "submodules";
  source: string;
  command: string;
  exit_code: number | null;
  reason: string;
  started_at: number | null;
  ended_at: number | null;
  mender: string | null;
}

export interface Ending {
  reason: "exited" | "idle" | "moved" | "rewound" | "shutdown" | "stopped" | "cli_died" | "cli_not_started" | "worker_died";
  at: number;
  step: "close" | "kill" | "terminate" | null;
  cause: string;
  output: string;
}

export interface Caveat {
  code: "may_not_ask" | "unasked";
  subject: string;
}

export interface Run {
  run: string;
  session: string | null;
  cwd: string;
  state: "ended" | "failed" | "ready" | "waiting" | "working";
  mode: "acceptEdits" | "auto" | "default" | "plan";
  worker_pid: number | null;
  cli_pid: number | null;
  opened_at: number;
  driver: string;
  capabilities: ("budget" | "controls" | "denial_reason" | "effort" | "extra_folders" | "images" | "limit_resets" | "listings" | "models" | "move" | "own_trust" | "prompt_ids" | "resources" | "restore_files" | "rewind" | "rules" | "sandbox" | "screen" | "servers" | "steer" | "stop_command")[];
  terminal: boolean;
  worktree: string | null;
  base: string | null;
  base_commit: string | null;
  port: number | null;
  setup: Setup | null;
  returns_to: string | null;
  title: string;
  model: string | null;
  confirmed: boolean;
  resumed: boolean;
  forked_from: string | null;
  forked_before: string | null;
  asking: string[];
  timers: number;
  stopping: boolean;
  trouble: "cli_hung" | "other_version" | "worker_hung" | null;
  ending: Ending | null;
  agent: string;
  agent_title: string;
  modes: ("acceptEdits" | "auto" | "default" | "plan")[];
  caveats: Caveat[];
  machine: string | null;
  work: string;
  listed_at: number;
  group: string | null;
  reviews: string | null;
  successor: string | null;
  repository: string;
  named: boolean;
  effort: "high" | "low" | "max" | "medium" | "xhigh" | null;
  next_model: string | null;
  extra_folders: string[];
  sandbox: boolean;
  variables: string[];
  continue_after_limit: boolean | null;
  request_timeout: number | "never" | null;
  budget: number | null;
  spent: number;
  unpriced: string[];
  asleep: boolean;
  archived: boolean;
  waits_since: number | null;
  obstacle: Problem | null;
  outcome: "asked" | "done" | "error" | "expired" | "failed" | "interrupted" | "limited" | "over_budget" | null;
  resets_at: number | null;
  continues_at: number | null;
  continues_since: number;
  limit_tries: number;
  own_outcome: "asked" | "done" | "error" | "expired" | "failed" | "interrupted" | "limited" | "over_budget" | null;
  cut_at_cap: boolean;
  activity: string;
  was_cut: boolean;
  was_asking: string[];
  active_at: number;
  unread: boolean;
  dismissed: boolean;
  seen: string | null;
  added: number;
  removed: number;
  queued: number;
  commands: number;
  queue_paused: boolean;
  has_draft: boolean;
}

export interface Runs {
  type: "runs";
  runs: Run[];
  ended: Run[];
}

export interface Listing {
  type: "listing";
  runs: Run[];
}

export interface ListingChanged {
  type: "listing_changed";
  added: Run[];
  changed: Record<string, Record<string, unknown>>;
  removed: string[];
}

export interface Grant {
  kind: "directory" | "mode" | "option" | "rule";
  value: string;
  scope: "project" | "session" | "shared" | "user";
}

export interface RequestOption {
  id: string;
  label: string;
  kind: "allow_always" | "allow_once" | "reject_always" | "reject_once";
}

export interface PendingRequest {
  id: string;
  kind: "elicitation" | "permission" | "plan" | "question" | "trust";
  tool: string;
  input: Record<string, unknown>;
  target: string | null;
  call: string | null;
  agent: string | null;
  reason: string | null;
  overwrites: boolean;
  replaces: string | null;
  leads_to: string | null;
  renewed: boolean;
  crosses: "host" | "sandbox" | null;
  always: Grant[];
  options: RequestOption[];
  modes: ("acceptEdits" | "auto" | "default" | "plan")[];
  only_in_terminal: boolean;
  asked_at: number;
  expires_at: number;
}

export interface Decision {
  id: string;
  at: number;
  item: string;
  tool: string;
  text: string;
  answer: "allow" | "always" | "deny" | "expired" | "keyboard";
  message: string;
  device: string;
  option: string;
}

export interface TurnSummary {
  id: string;
  item: string;
  ended_at: number | null;
  seconds: number | null;
  cost: number | null;
  files: string[];
  more_files: number;
}

export interface Queued {
  id: string;
  text: string;
  images: number;
  sending: boolean;
  held_until: number | null;
  steer: boolean;
  was_cut: boolean;
}

export interface Background {
  id: string;
  command: string;
  description: string;
  status: "exited" | "running" | "stopped";
  exit_code: number | null;
  silent_for: number | null;
  started_at: number;
  wrote_at: number;
  deadline: number | null;
  ended_at: number | null;
  output_bytes: number;
  ports: number[];
}

export interface Agent {
  id: string;
  call: string | null;
  description: string;
  started_at: number;
}

export interface Timer {
  id: string;
  prompt: string;
  schedule: string | null;
  fires_at: number | null;
  ends_at: number | null;
}

export interface Task {
  id: string;
  subject: string;
  status: string;
  active_form: string;
}

export interface ContextPart {
  id: string;
  name: string;
  tokens: number;
}

export interface Context {
  used: number;
  window: number | null;
  parts: ContextPart[];
}

export interface RateLimit {
  id: string;
  status: string;
  used: number | null;
  resets_at: number | null;
}

export interface ToolInFlight {
  call: string;
  tool: string;
  since: number;
}

export interface Turn {
  prompt: string | null;
  started_at: number;
  phase: "compacting" | "requesting" | "retrying" | "thinking" | "tools" | "working" | "writing";
  detail: string;
  tools: ToolInFlight[];
  item: string | null;
  id: string;
}

export interface TurnOutcome {
  prompt: string | null;
  result: "done" | "error" | "interrupted";
  blocked: string | null;
  item: string | null;
}

export interface Alert {
  code: "box_taken" | "cli_says" | "effort_dropped" | "forgotten" | "held_back" | "images_lost" | "images_unwritten" | "mode_refused" | "mode_undone" | "no_extra_folders" | "not_json" | "not_stored" | "other_folder" | "rewind_not_followed" | "settings_ignored" | "unknown_message";
  subject: string;
}

export interface RunState {
  run: Run;
  thread: (Prompt | Command | TextItem | Thinking | Tool | Notice)[];
  earlier: boolean;
  requests: PendingRequest[];
  decisions: Decision[];
  turns: TurnSummary[];
  queue: Queued[];
  draft: string;
  background: Background[];
  agents: Agent[];
  timers: Timer[];
  tasks: Task[];
  context: Context | null;
  cost: number | null;
  rate_limits: RateLimit[];
  commands_seq: number;
  turn: Turn | null;
  last_turn: TurnOutcome | null;
  alert: Alert | null;
}

export interface Snapshot {
  type: "snapshot";
  run: string;
  seq: number;
  state: RunState;
}

export interface Patches {
  type: "patches";
  run: string;
  base: number;
  seq: number;
  patches: (SetPatch | Upsert | Update | Append | Remove)[];
}

export interface NotificationEvent {
  type: "notification";
  occasion: "blocking" | "failed" | "finished" | "gave_up" | "limited" | "over_budget" | "reminder" | "schedule" | "test" | "waiting";
  run: string | null;
  request: string | null;
  address: string;
  folder: string;
  text: string;
  agent: string;
  schedule: string | null;
}

export interface Shell {
  shell: string;
  work: string;
  cwd: string;
  opened_at: number;
  command: string | null;
  script: string | null;
  for_agent: boolean;
  unsent: Problem | null;
  foreground: string;
  running: boolean;
  exit_code: number | null;
}

export interface Shells {
  type: "shells";
  shells: Shell[];
}

export interface Open {
  type: "open";
  folder: string;
  resume?: string | null;
  fork?: boolean;
  mode?: "acceptEdits" | "auto" | "default" | "plan" | null;
  model?: string | null;
  trust?: boolean;
  terminal?: boolean;
  worktree?: string | null;
  before?: string | null;
  agreed?: string[] | null;
  driver?: string | null;
  new_worktree?: boolean;
  effort?: "high" | "low" | "max" | "medium" | "xhigh" | null;
  extra_folders?: string[];
  variables?: Record<string, string>;
  base?: string | null;
  continue_after_limit?: boolean | null;
  request_timeout?: number | "never" | null;
  budget?: number | null;
  sandbox?: boolean | null;
  agent?: string | null;
  id?: number;
}

export interface Firing {
  at: number;
  run: string | null;
  result: "queued" | "sending" | "waiting" | "working" | "asked" | "done" | "error" | "expired" | "failed" | "interrupted" | "limited" | "over_budget" | "missed" | "refused" | "sent" | "skipped";
  problem: Problem | null;
  prompt: string | null;
  fired_at: number | null;
  by_hand: boolean;
  cost: number;
  count: number;
  until: number | null;
}

export interface Schedule {
  id: string;
  kind: "cron" | "later" | "limit";
  text: string;
  is_abridged: boolean;
  cron: string | null;
  zone: string;
  at: number | null;
  words: string;
  run: string | null;
  work: string | null;
  opening: Open | null;
  images: number;
  created_at: number;
  next: number | null;
  upcoming: number[];
  paused: boolean;
  problem: Problem | null;
  budget: number | null;
  spent: number;
  firings: Firing[];
}

export interface Schedules {
  type: "schedules";
  whole: boolean;
  schedules: Schedule[];
  removed: string[];
}

export interface Machine {
  name: string;
  destination: string;
  ssh_config: string | null;
  program: string | null;
  state: "connected" | "connecting" | "unreachable";
  since: number;
  step: "copying" | "installing" | "looking" | "packing" | "starting" | null;
  problem: Problem | null;
  version: string | null;
  lacks: ("agents" | "branches" | "files" | "groups" | "listing" | "previews" | "review" | "sandbox" | "schedules" | "shells")[];
  max_runs: number;
  awake: number;
  stuck_schedules: number;
  home: string;
}

export interface Machines {
  type: "machines";
  machines: Machine[];
}

export interface HeldMessage {
  id: string;
  machine: string;
  run: string;
  held_at: number;
  text: string;
  request: string | null;
  decision: "allow" | "always" | "deny" | null;
  state: "refused" | "too_late" | "waiting";
  problem: Problem | null;
}

export interface Held {
  type: "held";
  held: HeldMessage[];
}

export interface Ping {
  type: "ping";
  id?: number;
}

export interface Cancel {
  type: "cancel";
  command: number;
  id?: number;
}

export interface Reload {
  type: "reload";
  id?: number;
}

export interface ListRuns {
  type: "list_runs";
  which?: "all" | "archived" | "live";
  here?: boolean;
  id?: number;
}

export interface WatchRuns {
  type: "watch_runs";
  id?: number;
}

export interface WatchListing {
  type: "watch_listing";
  everywhere?: boolean;
  id?: number;
}

export interface ListAgents {
  type: "list_agents";
  id?: number;
}

export interface Start {
  type: "start";
  folder: string;
  resume?: string | null;
  fork?: boolean;
  mode?: "acceptEdits" | "auto" | "default" | "plan" | null;
  model?: string | null;
  trust?: boolean;
  terminal?: boolean;
  worktree?: string | null;
  before?: string | null;
  agreed?: string[] | null;
  driver?: string | null;
  new_worktree?: boolean;
  effort?: "high" | "low" | "max" | "medium" | "xhigh" | null;
  extra_folders?: string[];
  variables?: Record<string, string>;
  base?: string | null;
  continue_after_limit?: boolean | null;
  request_timeout?: number | "never" | null;
  budget?: number | null;
  sandbox?: boolean | null;
  agent?: string | null;
  text?: string;
  prompt?: string | null;
  images?: string[];
  files?: string[];
  id?: number;
}

export interface Show {
  type: "show";
  run: string;
  id?: number;
}

export interface Watch {
  type: "watch";
  run: string;
  passive?: boolean;
  id?: number;
}

export interface Unwatch {
  type: "unwatch";
  run: string;
  id?: number;
}

export interface Stop {
  type: "stop";
  run: string;
  id?: number;
}

export interface Sleep {
  type: "sleep";
  run: string;
  id?: number;
}

export interface Wake {
  type: "wake";
  run: string;
  trust?: boolean;
  agreed?: string[] | null;
  folder?: string | null;
  anew?: boolean;
  id?: number;
}

export interface Continue {
  type: "continue";
  run: string;
  text?: string;
  id?: number;
}

export interface Archive {
  type: "archive";
  run: string;
  id?: number;
}

export interface Unarchive {
  type: "unarchive";
  run: string;
  id?: number;
}

export interface Move {
  type: "move";
  run: string;
  trust?: boolean;
  agreed?: string[] | null;
  id?: number;
}

export interface Send {
  type: "send";
  run: string;
  text: string;
  prompt?: string | null;
  images?: string[];
  files?: string[];
  steer?: boolean;
  first?: boolean;
  id?: number;
}

export interface UploadFile {
  type: "upload_file";
  name: string;
  data: string;
  file?: string | null;
  id?: number;
}

export interface Steer {
  type: "steer";
  run: string;
  prompt: string;
  id?: number;
}

export interface ResumeQueue {
  type: "resume_queue";
  run: string;
  id?: number;
}

export interface Edit {
  type: "edit";
  run: string;
  prompt: string;
  text: string;
  editor?: string;
  id?: number;
}

export interface Withdraw {
  type: "withdraw";
  run: string;
  prompt: string;
  id?: number;
}

export interface Hold {
  type: "hold";
  run: string;
  prompt: string;
  editor?: string;
  id?: number;
}

export interface Release {
  type: "release";
  run: string;
  prompt: string;
  editor?: string;
  id?: number;
}

export interface Answer {
  type: "answer";
  run: string;
  request: string;
  decision: "allow" | "always" | "deny";
  message?: string;
  answers?: Record<string, string | string[] | boolean | number | number> | null;
  mode?: "acceptEdits" | "auto" | "default" | "plan" | null;
  option?: string | null;
  id?: number;
}

export interface ListRequests {
  type: "list_requests";
  run: string;
  id?: number;
}

export interface Interrupt {
  type: "interrupt";
  run: string;
  turn?: string | null;
  id?: number;
}

export interface SetDraft {
  type: "set_draft";
  run: string;
  text: string;
  id?: number;
}

export interface MarkSeen {
  type: "mark_seen";
  run: string;
  item?: string | null;
  as_of?: number | null;
  dismiss?: boolean;
  id?: number;
}

export interface SetTitle {
  type: "set_title";
  run: string;
  title: string;
  id?: number;
}

export interface SetMode {
  type: "set_mode";
  run: string;
  mode: "acceptEdits" | "auto" | "default" | "plan";
  id?: number;
}

export interface ListModels {
  type: "list_models";
  run: string;
  id?: number;
}

export interface SetModel {
  type: "set_model";
  run: string;
  model: string;
  id?: number;
}

export interface SetEffort {
  type: "set_effort";
  run: string;
  effort: "high" | "low" | "max" | "medium" | "xhigh" | null;
  id?: number;
}

export interface SetLimits {
  type: "set_limits";
  run: string;
  continue_after_limit?: boolean | null;
  request_timeout?: number | "never" | null;
  budget?: number | null;
  call_off?: boolean;
  id?: number;
}

export interface ListRules {
  type: "list_rules";
  run: string;
  id?: number;
}

export interface AddRule {
  type: "add_rule";
  run: string;
  rule: string;
  scope?: "project" | "session" | "shared" | "user";
  id?: number;
}

export interface RemoveRule {
  type: "remove_rule";
  run: string;
  rule: string;
  scope: "project" | "session" | "shared" | "user";
  id?: number;
}

export interface ReconnectServer {
  type: "reconnect_server";
  run: string;
  server: string;
  id?: number;
}

export interface SwitchServer {
  type: "switch_server";
  run: string;
  server: string;
  on: boolean;
  id?: number;
}

export interface ListCommands {
  type: "list_commands";
  run: string;
  id?: number;
}

export interface ListServers {
  type: "list_servers";
  run: string;
  id?: number;
}

export interface StopCommand {
  type: "stop_command";
  run: string;
  command: string;
  id?: number;
}

export interface ReadOutput {
  type: "read_output";
  run: string;
  command: string;
  offset?: number | null;
  length?: number;
  id?: number;
}

export interface AddSchedule {
  type: "add_schedule";
  text: string;
  cron?: string | null;
  zone?: string | null;
  at?: number | null;
  run?: string | null;
  opening?: Open | null;
  budget?: number | null;
  key?: string | null;
  images?: string[];
  files?: string[];
  id?: number;
}

export interface EditSchedule {
  type: "edit_schedule";
  schedule: string;
  text?: string | null;
  cron?: string | null;
  zone?: string | null;
  at?: number | null;
  run?: string | null;
  opening?: Open | null;
  budget?: number | null;
  id?: number;
}

export interface PauseSchedule {
  type: "pause_schedule";
  schedule: string;
  id?: number;
}

export interface ResumeSchedule {
  type: "resume_schedule";
  schedule: string;
  trust?: boolean;
  agreed?: string[] | null;
  id?: number;
}

export interface FireSchedule {
  type: "fire_schedule";
  schedule: string;
  id?: number;
}

export interface RemoveSchedule {
  type: "remove_schedule";
  schedule: string;
  unsent?: boolean;
  id?: number;
}

export interface ShowSchedule {
  type: "show_schedule";
  schedule: string;
  id?: number;
}

export interface ListSchedules {
  type: "list_schedules";
  id?: number;
}

export interface WatchSchedules {
  type: "watch_schedules";
  id?: number;
}

export interface PreviewSchedule {
  type: "preview_schedule";
  cron: string;
  zone?: string | null;
  id?: number;
}

export interface ListTimers {
  type: "list_timers";
  id?: number;
}

export interface ReadTerminal {
  type: "read_terminal";
  run: string;
  offset?: number | null;
  about?: number | null;
  id?: number;
}

export interface WriteTerminal {
  type: "write_terminal";
  run: string;
  text: string;
  id?: number;
}

export interface ResizeTerminal {
  type: "resize_terminal";
  run: string;
  columns: number;
  rows: number;
  id?: number;
}

export interface ListShells {
  type: "list_shells";
  run?: string | null;
  id?: number;
}

export interface WatchShells {
  type: "watch_shells";
  id?: number;
}

export interface OpenShell {
  type: "open_shell";
  run: string;
  command?: string | null;
  for_agent?: boolean;
  id?: number;
}

export interface RunScript {
  type: "run_script";
  run: string;
  script: string;
  id?: number;
}

export interface CloseShell {
  type: "close_shell";
  shell: string;
  id?: number;
}

export interface ReadShell {
  type: "read_shell";
  shell: string;
  offset?: number | null;
  about?: number | null;
  id?: number;
}

export interface WriteShell {
  type: "write_shell";
  shell: string;
  text: string;
  id?: number;
}

export interface ResizeShell {
  type: "resize_shell";
  shell: string;
  columns: number;
  rows: number;
  id?: number;
}

export interface ListPorts {
  type: "list_ports";
  run: string;
  id?: number;
}

export interface OpenPreview {
  type: "open_preview";
  run: string;
  port: number;
  path?: string;
  page?: string | null;
  id?: number;
}

export interface CheckTicket {
  type: "check_ticket";
  ticket: string;
  id?: number;
}

export interface RecentProjects {
  type: "recent_projects";
  id?: number;
}

export interface DescribeFolder {
  type: "describe_folder";
  folder: string;
  powers?: boolean;
  agent?: string | null;
  id?: number;
}

export interface ListFolders {
  type: "list_folders";
  folder: string;
  id?: number;
}

export interface PickFolder {
  type: "pick_folder";
  folder: string;
  id?: number;
}

export interface CancelPick {
  type: "cancel_pick";
  id?: number;
}

export interface FindFiles {
  type: "find_files";
  run: string;
  query?: string;
  id?: number;
}

export interface ListResources {
  type: "list_resources";
  run: string;
  id?: number;
}

export interface ListBranches {
  type: "list_branches";
  folder: string;
  id?: number;
}

export interface ListWorktrees {
  type: "list_worktrees";
  folder: string;
  id?: number;
}

export interface RemoveWorktree {
  type: "remove_worktree";
  folder: string;
  discard?: string[];
  id?: number;
}

export interface ReadSetup {
  type: "read_setup";
  run: string;
  offset?: number | null;
  length?: number;
  id?: number;
}

export interface ResolveSetup {
  type: "resolve_setup";
  run: string;
  choice?: "mend" | "retry" | "skip";
  id?: number;
}

export interface ListProjectCommands {
  type: "list_project_commands";
  run: string;
  id?: number;
}

export interface ListWorktreePowers {
  type: "list_worktree_powers";
  folder: string;
  base?: string | null;
  agent?: string | null;
  id?: number;
}

export interface AgreeToCommands {
  type: "agree_to_commands";
  run: string;
  agreed?: string[];
  id?: number;
}

export interface ListDirectory {
  type: "list_directory";
  run: string;
  path?: string;
  limit?: number;
  id?: number;
}

export interface ReadFile {
  type: "read_file";
  run: string;
  path: string;
  line?: number | null;
  offset?: number;
  backwards?: boolean;
  unless?: string | null;
  id?: number;
}

export interface Compare {
  type: "compare";
  run: string;
  scope?: "branch" | "ignored" | "run" | "turn" | "uncommitted";
  ignore_whitespace?: boolean;
  known?: string;
  id?: number;
}

export interface ReadDiff {
  type: "read_diff";
  run: string;
  path: string;
  before?: string | null;
  after?: string | null;
  ignore_whitespace?: boolean;
  id?: number;
}

export interface ReadChangedImage {
  type: "read_changed_image";
  run: string;
  path: string;
  before?: string | null;
  after?: string | null;
  old?: boolean;
  id?: number;
}

export interface Revert {
  type: "revert";
  run: string;
  path: string;
  version: string;
  before?: string | null;
  replacements?: number[] | null;
  ignore_whitespace?: boolean;
  id?: number;
}

export interface ListUndoable {
  type: "list_undoable";
  run: string;
  id?: number;
}

export interface Undo {
  type: "undo";
  run: string;
  undo: string;
  force?: boolean;
  id?: number;
}

export interface SetLineCounts {
  type: "set_line_counts";
  run: string;
  added: number;
  removed: number;
  id?: number;
}

export interface ListChanges {
  type: "list_changes";
  run: string;
  id?: number;
}

export interface ReadChange {
  type: "read_change";
  run: string;
  path: string;
  renamed_from?: string | null;
  earlier?: boolean;
  id?: number;
}

export interface PreviewRewind {
  type: "preview_rewind";
  run: string;
  prompt: string;
  id?: number;
}

export interface RestoreFiles {
  type: "restore_files";
  run: string;
  prompt: string;
  files: string[];
  keep?: string[];
  id?: number;
}

export interface Rewind {
  type: "rewind";
  run: string;
  prompt: string;
  trust?: boolean;
  agreed?: string[] | null;
  id?: number;
}

export interface DescribeBranch {
  type: "describe_branch";
  run: string;
  id?: number;
}

export interface ListConflicts {
  type: "list_conflicts";
  run: string;
  id?: number;
}

export interface ListUncommitted {
  type: "list_uncommitted";
  run: string;
  id?: number;
}

export interface ProposeMessage {
  type: "propose_message";
  run: string;
  id?: number;
}

export interface Commit {
  type: "commit";
  message: string;
  paths?: string[];
  staged?: boolean;
  id?: number;
  run: string;
  job?: string | null;
}

export interface UpdateBranch {
  type: "update_branch";
  id?: number;
  run: string;
  job?: string | null;
}

export interface MergeBranch {
  type: "merge_branch";
  squash?: boolean;
  message?: string;
  id?: number;
  run: string;
  job?: string | null;
}

export interface PushBranch {
  type: "push_branch";
  id?: number;
  run: string;
  job?: string | null;
}

export interface OpenPullRequest {
  type: "open_pull_request";
  message?: string;
  draft?: boolean;
  id?: number;
  run: string;
  job?: string | null;
}

export interface PreviewFinish {
  type: "preview_finish";
  run: string;
  id?: number;
}

export interface Finish {
  type: "finish";
  discard?: string[];
  interrupt?: boolean;
  teardown?: boolean;
  id?: number;
  run: string;
  job?: string | null;
}

export interface ReadJob {
  type: "read_job";
  run: string;
  job?: string | null;
  offset?: number;
  state?: "done" | "failed" | "running" | "waiting" | null;
  id?: number;
}

export interface StopJob {
  type: "stop_job";
  run: string;
  id?: number;
}

export interface ReadPullRequest {
  type: "read_pull_request";
  run: string;
  id?: number;
}

export interface ReadCheckLog {
  type: "read_check_log";
  run: string;
  log: number;
  id?: number;
}

export interface ListKnownWorktrees {
  type: "list_known_worktrees";
  id?: number;
}

export interface MeasureFolder {
  type: "measure_folder";
  folder: string;
  id?: number;
}

export interface Rival {
  agent?: string;
  model?: string | null;
  effort?: "high" | "low" | "max" | "medium" | "xhigh" | null;
}

export interface StartGroup {
  type: "start_group";
  folder: string;
  resume?: string | null;
  fork?: boolean;
  mode?: "acceptEdits" | "auto" | "default" | "plan" | null;
  model?: string | null;
  trust?: boolean;
  terminal?: boolean;
  worktree?: string | null;
  before?: string | null;
  agreed?: string[] | null;
  driver?: string | null;
  new_worktree?: boolean;
  effort?: "high" | "low" | "max" | "medium" | "xhigh" | null;
  extra_folders?: string[];
  variables?: Record<string, string>;
  base?: string | null;
  continue_after_limit?: boolean | null;
  request_timeout?: number | "never" | null;
  budget?: number | null;
  sandbox?: boolean | null;
  agent?: string | null;
  text?: string;
  prompt?: string | null;
  images?: string[];
  files?: string[];
  id?: number;
  rivals?: Rival[];
}

export interface PreviewKeep {
  type: "preview_keep";
  run: string;
  id?: number;
}

export interface Keep {
  type: "keep";
  run: string;
  keep?: string | null;
  seen?: string | null;
  merge?: boolean;
  squash?: boolean;
  message?: string;
  save?: boolean;
  discard?: Record<string, string[]>;
  interrupt?: boolean;
  teardown?: boolean;
  id?: number;
}

export interface ReadKeeping {
  type: "read_keeping";
  run: string;
  version?: number | null;
  id?: number;
}

export interface ReadUnifiedDiff {
  type: "read_unified_diff";
  run: string;
  id?: number;
}

export interface StartReview {
  type: "start_review";
  run: string;
  agent?: string;
  model?: string | null;
  effort?: "high" | "low" | "max" | "medium" | "xhigh" | null;
  text?: string;
  title?: string;
  prompt?: string | null;
  trust?: boolean;
  agreed?: string[] | null;
  id?: number;
}

export interface ReadFindings {
  type: "read_findings";
  run: string;
  id?: number;
}

export interface SendFindings {
  type: "send_findings";
  run: string;
  text?: string;
  seen?: string | null;
  id?: number;
}

export interface Replay {
  type: "replay";
  session: string;
  before?: string | null;
  unless_size?: number | null;
  track?: string | null;
  since?: string | null;
  id?: number;
}

export interface ReadTool {
  type: "read_tool";
  session: string;
  item: string;
  part: "input" | "result";
  track?: string | null;
  offset?: number | null;
  length?: number;
  id?: number;
}

export interface ReadImage {
  type: "read_image";
  session: string;
  item: string;
  index?: number;
  track?: string | null;
  id?: number;
}

export interface Export {
  type: "export";
  session: string;
  offset?: number | null;
  length?: number;
  id?: number;
}

export interface ReportSession {
  type: "report_session";
  session: string;
  id?: number;
}

export interface Rename {
  type: "rename";
  session: string;
  title: string;
  id?: number;
}

export interface ListProjects {
  type: "list_projects";
  id?: number;
}

export interface ListSessions {
  type: "list_sessions";
  cwd: string;
  offset?: number;
  limit?: number;
  id?: number;
}

export interface Search {
  type: "search";
  text: string;
  cwd?: string | null;
  before?: number | null;
  limit?: number;
  id?: number;
}

export interface Usage {
  type: "usage";
  days?: number | null;
  id?: number;
}

export interface CheckHistory {
  type: "check_history";
  id?: number;
}

export interface ListRegistry {
  type: "list_registry";
  id?: number;
}

export interface RemoveGhost {
  type: "remove_ghost";
  pid: number;
  id?: number;
}

export interface ListProcesses {
  type: "list_processes";
  id?: number;
}

export interface EndProcess {
  type: "end_process";
  pid: number;
  started_at: number;
  id?: number;
}

export interface ReadSettings {
  type: "read_settings";
  id?: number;
}

export interface WriteSettings {
  type: "write_settings";
  max_sessions?: number | null;
  idle_timeout?: number | null;
  request_timeout?: number | null;
  continue_after_limit?: boolean | null;
  id?: number;
}

export interface Diagnose {
  type: "diagnose";
  id?: number;
}

export interface HasCredentials {
  type: "has_credentials";
  id?: number;
}

export interface StartPairing {
  type: "start_pairing";
  id?: number;
}

export interface CancelPairing {
  type: "cancel_pairing";
  code: string;
  id?: number;
}

export interface ListDevices {
  type: "list_devices";
  id?: number;
}

export interface RenameDevice {
  type: "rename_device";
  device: string;
  name: string;
  id?: number;
}

export interface RevokeDevice {
  type: "revoke_device";
  device: string;
  id?: number;
}

export interface Look {
  type: "look";
  run?: string | null;
  inbox?: boolean;
  id?: number;
}

export interface PushKey {
  type: "push_key";
  id?: number;
}

export interface Subscribe {
  type: "subscribe";
  endpoint: string;
  p256dh: string;
  auth: string;
  details?: boolean;
  titles?: Record<string, string>;
  id?: number;
}

export interface Unsubscribe {
  type: "unsubscribe";
  endpoint: string;
  id?: number;
}

export interface TestNotification {
  type: "test_notification";
  endpoint?: string | null;
  id?: number;
}

export interface ListMachines {
  type: "list_machines";
  id?: number;
}

export interface WatchMachines {
  type: "watch_machines";
  id?: number;
}

export interface AddMachine {
  type: "add_machine";
  name: string;
  destination: string;
  ssh_config?: string | null;
  program?: string | null;
  install?: boolean;
  id?: number;
}

export interface RemoveMachine {
  type: "remove_machine";
  name: string;
  id?: number;
}

export interface ReconnectMachine {
  type: "reconnect_machine";
  name: string;
  id?: number;
}

export interface UpgradeMachine {
  type: "upgrade_machine";
  name: string;
  id?: number;
}

export interface LocateRun {
  type: "locate_run";
  run: string;
  here?: boolean;
  id?: number;
}

export interface HoldMessage {
  type: "hold_message";
  machine: string;
  run: string;
  text: string;
  prompt?: string | null;
  steer?: boolean;
  id?: number;
}

export interface HoldAnswer {
  type: "hold_answer";
  machine: string;
  run: string;
  request: string;
  decision: "allow" | "always" | "deny";
  message?: string;
  answers?: Record<string, string | string[] | boolean | number | number> | null;
  mode?: "acceptEdits" | "auto" | "default" | "plan" | null;
  option?: string | null;
  id?: number;
}

export interface ListHeld {
  type: "list_held";
  id?: number;
}

export interface WatchHeld {
  type: "watch_held";
  id?: number;
}

export interface DismissHeld {
  type: "dismiss_held";
  held: string;
  id?: number;
}

export interface FindPlaces {
  type: "find_places";
  folder: string;
  machine?: string | null;
  agents?: string[];
  id?: number;
}

export interface IdentifyRepository {
  type: "identify_repository";
  folder: string;
  id?: number;
}

export interface RepositoryMarks {
  roots: string[];
  remotes: string[];
  checkout: string;
  inner: string;
}

export interface FindClone {
  type: "find_clone";
  folder: string;
  marks: RepositoryMarks;
  others?: string[];
  id?: number;
}

export interface OfferPlace {
  type: "offer_place";
  marks: RepositoryMarks;
  agents?: string[];
  id?: number;
}

export interface LocatePort {
  type: "locate_port";
  run: string;
  port: number;
  id?: number;
}

export interface ReadNotifications {
  type: "read_notifications";
  after?: number | null;
  id?: number;
}

export interface LookFor {
  type: "look_for";
  viewer: string;
  run?: string | null;
  inbox?: boolean;
  gone?: boolean;
  id?: number;
}

export interface AgentOffer {
  name: string;
  title: string;
  available: boolean;
  program: string;
  install: string;
  sign_in: string;
  driver: string;
  capabilities: ("budget" | "controls" | "denial_reason" | "effort" | "extra_folders" | "images" | "limit_resets" | "listings" | "models" | "move" | "own_trust" | "prompt_ids" | "resources" | "restore_files" | "rewind" | "rules" | "sandbox" | "screen" | "servers" | "steer" | "stop_command")[];
  modes: ("acceptEdits" | "auto" | "default" | "plan")[];
  caveats: Caveat[];
}

export interface Sent {
  prompt: string;
  held?: boolean;
}

export interface FileUploaded {
  file: string;
}

export interface Answered {
  accepted: boolean;
}

export interface ModeSet {
  mode: "acceptEdits" | "auto" | "default" | "plan";
}

export interface Model {
  value: string;
  resolved: string;
  name: string;
  description: string;
  efforts: ("high" | "low" | "max" | "medium" | "xhigh")[];
}

export interface Rule {
  rule: string;
  source: "cli" | "managed" | "project" | "session" | "shared" | "user";
}

export interface SlashCommand {
  name: string;
  description: string;
  hint: string;
  aliases: string[];
}

export interface Resource {
  kind: "agent" | "command" | "hook" | "memory" | "server" | "skill";
  name: string;
  detail: string;
  source: "environment" | "local" | "managed" | "project" | "user" | null;
}

export interface Slice {
  text: string;
  start: number;
  end: number;
  size: number;
}

export interface Times {
  zone: string;
  words: string;
  upcoming: number[];
}

export interface RunTimer {
  run: string;
  timer: Timer;
}

export interface TerminalOutput {
  data: string;
  end: number;
  columns: number;
  rows: number;
  fresh: boolean;
  skipped: number;
}

export interface Port {
  port: number;
  command: string;
}

export interface PreviewAddress {
  preview: string;
  origin: string;
  url: string;
  ticket: string;
}

export interface TicketUse {
  unused: boolean;
}

export interface StoredSession {
  session: string;
  cwd: string;
  title: string;
  modified_at: number;
  bytes: number;
  listed_by_cli: boolean;
  agent: string;
}

export interface Presets {
  mode: "acceptEdits" | "auto" | "default" | "plan";
  mode_source: "environment" | "local" | "managed" | "project" | "user" | null;
  refused_mode: string | null;
  model: string | null;
  model_source: "environment" | "local" | "managed" | "project" | "user" | null;
}

export interface FolderFacts {
  path: string;
  sessions: StoredSession[];
  presets: Presets;
  worktrees: number | null;
  needs_consent: string[];
  powers: Power[];
  repository: string;
}

export interface Subfolders {
  path: string;
  parent: string | null;
  names: string[];
  more: number;
}

export interface PickedFolder {
  folder: string | null;
}

export interface FoundFiles {
  paths: string[];
  more: boolean;
  stale: boolean;
}

export interface Branches {
  current: string | null;
  names: string[];
}

export interface Worktree {
  path: string;
  branch: string | null;
  unmerged: number;
  losses: string[];
}

export interface Repository {
  root: string;
  worktrees: Worktree[];
}

export interface ProjectCommands {
  declared: Power[];
  not_agreed: Power[];
}

export interface Directory {
  path: string;
  names: string[];
  more: boolean;
}

export interface TextPage {
  text: string;
  first_line: number;
  start: number;
  end: number;
  size: number;
}

export interface StoredImage {
  media_type: string;
  base64: string;
}

export interface FileView {
  path: string;
  kind: "binary" | "folder" | "image" | "text";
  bytes: number;
  stamp: string;
  page: TextPage | null;
  image: StoredImage | null;
}

export interface FileChange {
  path: string;
  status: "added" | "deleted" | "modified" | "renamed";
  renamed_from: string | null;
  opaque: "binary" | "huge" | "unkept" | null;
  added: number;
  removed: number;
  bytes_before: number | null;
  bytes_after: number | null;
  version: string;
}

export interface Lines {
  added: number;
  removed: number;
}

export interface Comparison {
  root: string;
  before: string | null;
  after: string | null;
  scopes: ("branch" | "ignored" | "run" | "turn" | "uncommitted")[];
  base: string | null;
  version: string;
  files: FileChange[] | null;
  more: number;
  lines: Lines;
  run_lines: Lines;
}

export interface Replacement {
  at: number;
  added: number;
  removed: string[];
}

export interface TextDiff {
  lines: string[];
  replacements: Replacement[];
  was_unended: boolean;
  is_unended: boolean;
}

export interface Overwritten {
  undo: string | null;
}

export interface Undoable {
  id: string;
  kind: "restore" | "revert" | "undo";
  at: number;
  files: string[];
  undone: boolean;
}

export interface Changes {
  source: "edits" | "git";
  files: FileChange[];
  earlier: FileChange[];
  more: number;
}

export interface DiffLine {
  sign: " " | "+" | "-";
  number: number;
  text: string;
  unended: boolean;
}

export interface FileDiff {
  hunks: DiffLine[][];
}

export interface RewindPreview {
  files: string[];
  obstacle: "no_checkpoint" | "terminal" | null;
  edited: string[];
}

export interface Restored {
  unrestored: string[];
  undo: string | null;
}

export interface Branch {
  name: string | null;
  base: string | null;
  base_is_local: boolean;
  ahead: number;
  behind: number;
  merged: boolean;
  uncommitted: number;
  under_way: "bisect" | "cherry-pick" | "merge" | "rebase" | "revert" | null;
  remote: string | null;
  unpushed: number | null;
}

export interface Conflict {
  path: string;
  with: string;
}

export interface UncommittedFile {
  path: string;
  status: "added" | "deleted" | "modified" | "renamed" | "unmerged";
  staged: "partly" | "wholly" | null;
  renamed_from: string | null;
}

export interface Done {
  summary: string;
  notes: string[];
  address: string | null;
}

export interface Job {
  job: string;
  kind: "commit" | "finish" | "merge_branch" | "open_pull_request" | "push_branch" | "update_branch";
  state: "done" | "failed" | "running" | "waiting";
  started_at: number;
  done: Done | null;
  problem: Problem | null;
}

export interface FinishPlan {
  worktree: string | null;
  shared_with: string[];
  branch: string | null;
  tip: string | null;
  deletes_branch: boolean;
  losses: string[];
  rebuildable: string[];
  teardown: string | null;
  teardown_problem: Problem | null;
  not_agreed: Power[];
}

export interface JobProgress {
  job: Job;
  output: string;
  offset: number;
}

export interface Check {
  name: string;
  state: "failed" | "passed" | "pending" | "skipped";
  address: string | null;
  log: number | null;
}

export interface ReviewComment {
  id: string;
  author: string;
  text: string;
  path: string | null;
  line: number | null;
}

export interface PullRequest {
  forge: "github" | "gitlab";
  number: number;
  title: string;
  address: string;
  state: "closed" | "draft" | "merged" | "open";
  head: string;
  review: "approved" | "changes_requested" | null;
  checks: Check[];
  comments: ReviewComment[];
}

export interface KnownWorktree {
  path: string;
  repository: string;
  branch: string | null;
  runs: string[];
}

export interface Parting {
  run: string;
  is_at_work: boolean;
  uncommitted: number;
  unsaveable: string[];
  plan: FinishPlan;
}

export interface KeepPlan {
  branch: Branch;
  message: string;
  others: Parting[];
}

export interface KeepStep {
  run: string;
  kind: "commit" | "finish" | "merge_branch";
  state: "done" | "due" | "failed" | "running" | "skipped";
  job: string | null;
  done: Done | null;
  problem: Problem | null;
}

export interface Keeping {
  keep: string;
  run: string;
  steps: KeepStep[];
  version: number;
  is_over: boolean;
}

export interface UnifiedDiff {
  text: string;
  files: number;
  left_out: string[];
  more: number;
}

export interface Findings {
  id: string;
  text: string;
  reviewed: string;
}

export interface ReplayWindow {
  thread: (Prompt | Command | TextItem | Thinking | Tool | Notice)[];
  earlier: boolean;
  session: string;
  cwd: string | null;
  size: number;
  later: boolean;
  listed_by_cli: boolean;
  title: string;
  agent: string;
  can_fork: boolean;
  decisions: Decision[];
  turns: TurnSummary[];
}

export interface Spend {
  messages: number;
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  cost: number | null;
  unpriced_messages: number;
}

export interface ToolUse {
  tool: string;
  calls: number;
  failures: number;
  seconds: number;
  result_chars: number;
  last_error: string;
  last_failed_call: string | null;
}

export interface Incident {
  kind: "compaction" | "error" | "retry";
  at: number | null;
  detail: string;
}

export interface SessionReport {
  title: string;
  cwd: string | null;
  prompts: number;
  seconds: Record<string, number>;
  main: Spend;
  subagents: Spend;
  tools: ToolUse[];
  incidents: Incident[];
  damaged_lines: number;
  agent: string;
}

export interface Renamed {
  title: string;
}

export interface Project {
  cwd: string;
  exists: boolean;
  sessions: number;
  bytes: number;
  modified_at: number;
}

export interface Progress {
  read: number;
  total: number;
}

export interface ProjectList {
  projects: Project[];
  progress: Progress | null;
}

export interface SessionList {
  sessions: StoredSession[];
  total: number;
  progress: Progress | null;
}

export interface Match {
  session: string;
  cwd: string;
  title: string;
  item: string;
  kind: string;
  at: number;
  excerpt: string;
  pieces: string[];
  tracks: string[];
  inner: string;
  agent: string;
}

export interface Matches {
  matches: Match[];
  next: number | null;
  progress: Progress | null;
}

export interface Share {
  messages: number;
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  cost: number | null;
  unpriced_messages: number;
  name: string;
}

export interface Day {
  messages: number;
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  cost: number | null;
  unpriced_messages: number;
  name: string;
  models: Share[];
}

export interface UsageReport {
  messages: number;
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  cost: number | null;
  unpriced_messages: number;
  days: Day[];
  projects: Share[];
  models: Share[];
  agents: Share[];
  progress: Progress | null;
}

export interface FileTrouble {
  path: string;
  kind: "damaged" | "empty" | "unreadable" | "vanished";
  detail: string;
}

export interface HistoryHealth {
  files: number;
  index_path: string | null;
  index_bytes: number;
  counts: Record<string, number>;
  troubles: FileTrouble[];
  unreadable_registry_files: number;
  unknown_registry_fields: string[];
  progress: Progress | null;
}

export interface Registered {
  pid: number;
  ghost: boolean;
  session: string | null;
  cwd: string | null;
  title: string;
  has_transcript: boolean;
  status: string | null;
  waiting_for: string | null;
  entrypoint: string | null;
  since: number | null;
}

export interface Process {
  pid: number;
  started_at: number;
  role: "cli" | "guard" | "tool" | "worker";
  depth: number;
  command: string;
  memory: number;
  ports: number[];
}

export interface ProcessTree {
  run: string;
  cwd: string | null;
  live: boolean;
  processes: Process[];
}

export interface ServiceSettings {
  file: string;
  max_sessions: number;
  idle_timeout: number;
  request_timeout: number;
  continue_after_limit: boolean;
  overridden: string[];
}

export interface Finding {
  subject: string;
  fact: string;
  remedy: string | null;
}

export interface Pairing {
  code: string;
  url: string;
  qr: string;
  expires_at: number;
  public: boolean;
}

export interface Device {
  id: string;
  name: string;
  paired_at: number;
  seen_at: number;
  connected: boolean;
  pushed: boolean;
}

export interface PublicKey {
  key: string;
}

export interface Subscribed {
  expired: boolean;
}

export interface RunLocation {
  machine: string | null;
}

export interface Place {
  machine: string | null;
  folder: string;
  free: number;
  resting: number;
}

export interface PortLocation {
  host: string;
}

export interface LoggedNotification {
  number: number;
  occasion: string;
  run: string | null;
  request: string | null;
  schedule: string | null;
  folder: string;
  text: string;
}

export interface NotificationLog {
  last: number;
  notifications: LoggedNotification[];
}

export interface Hello {
  type: "hello";
  token?: string;
  protocol?: number;
  pair?: string | null;
  device?: string;
  features?: string[];
}

export interface Uploaded {
  image: string;
}

export type Item = Prompt | Command | TextItem | Thinking | Tool | Notice;

export type Patch = SetPatch | Upsert | Update | Append | Remove;

export type ServiceEvent = Welcome | Reply | ErrorEvent | Runs | Listing | ListingChanged | Snapshot | Patches | NotificationEvent | Shells | Schedules | Machines | Held;

export type ClientCommand = Ping | Cancel | Reload | ListRuns | WatchRuns | WatchListing | ListAgents | Open | Start | Show | Watch | Unwatch | Stop | Sleep | Wake | Continue | Archive | Unarchive | Move | Send | UploadFile | Steer | ResumeQueue | Edit | Withdraw | Hold | Release | Answer | ListRequests | Interrupt | SetDraft | MarkSeen | SetTitle | SetMode | ListModels | SetModel | SetEffort | SetLimits | ListRules | AddRule | RemoveRule | ReconnectServer | SwitchServer | ListCommands | ListServers | StopCommand | ReadOutput | AddSchedule | EditSchedule | PauseSchedule | ResumeSchedule | FireSchedule | RemoveSchedule | ShowSchedule | ListSchedules | WatchSchedules | PreviewSchedule | ListTimers | ReadTerminal | WriteTerminal | ResizeTerminal | ListShells | WatchShells | OpenShell | RunScript | CloseShell | ReadShell | WriteShell | ResizeShell | ListPorts | OpenPreview | CheckTicket | RecentProjects | DescribeFolder | ListFolders | PickFolder | CancelPick | FindFiles | ListResources | ListBranches | ListWorktrees | RemoveWorktree | ReadSetup | ResolveSetup | ListProjectCommands | ListWorktreePowers | AgreeToCommands | ListDirectory | ReadFile | Compare | ReadDiff | ReadChangedImage | Revert | ListUndoable | Undo | SetLineCounts | ListChanges | ReadChange | PreviewRewind | RestoreFiles | Rewind | DescribeBranch | ListConflicts | ListUncommitted | ProposeMessage | Commit | UpdateBranch | MergeBranch | PushBranch | OpenPullRequest | PreviewFinish | Finish | ReadJob | StopJob | ReadPullRequest | ReadCheckLog | ListKnownWorktrees | MeasureFolder | StartGroup | PreviewKeep | Keep | ReadKeeping | ReadUnifiedDiff | StartReview | ReadFindings | SendFindings | Replay | ReadTool | ReadImage | Export | ReportSession | Rename | ListProjects | ListSessions | Search | Usage | CheckHistory | ListRegistry | RemoveGhost | ListProcesses | EndProcess | ReadSettings | WriteSettings | Diagnose | HasCredentials | StartPairing | CancelPairing | ListDevices | RenameDevice | RevokeDevice | Look | PushKey | Subscribe | Unsubscribe | TestNotification | ListMachines | WatchMachines | AddMachine | RemoveMachine | ReconnectMachine | UpgradeMachine | LocateRun | HoldMessage | HoldAnswer | ListHeld | WatchHeld | DismissHeld | FindPlaces | IdentifyRepository | FindClone | OfferPlace | LocatePort | ReadNotifications | LookFor;

export interface Replies {
  ping: null;
  cancel: null;
  reload: null;
  list_runs: Run[];
  watch_runs: null;
  watch_listing: null;
  list_agents: AgentOffer[];
  open: Run;
  start: Run;
  show: RunState;
  watch: null;
  unwatch: null;
  stop: Run;
  sleep: Run;
  wake: Run;
  continue: null;
  archive: Run;
  unarchive: Run;
  move: Run;
  send: Sent;
  upload_file: FileUploaded;
  steer: null;
  resume_queue: null;
  edit: null;
  withdraw: null;
  hold: null;
  release: null;
  answer: Answered;
  list_requests: PendingRequest[];
  interrupt: null;
  set_draft: null;
  mark_seen: null;
  set_title: null;
  set_mode: ModeSet;
  list_models: Model[];
  set_model: null;
  set_effort: null;
  set_limits: null;
  list_rules: Rule[];
  add_rule: null;
  remove_rule: null;
  reconnect_server: null;
  switch_server: null;
  list_commands: SlashCommand[];
  list_servers: Resource[];
  stop_command: null;
  read_output: Slice;
  add_schedule: Schedule;
  edit_schedule: Schedule;
  pause_schedule: Schedule;
  resume_schedule: Schedule;
  fire_schedule: Schedule;
  remove_schedule: null;
  show_schedule: Schedule;
  list_schedules: Schedule[];
  watch_schedules: null;
  preview_schedule: Times;
  list_timers: RunTimer[];
  read_terminal: TerminalOutput;
  write_terminal: null;
  resize_terminal: null;
  list_shells: Shell[];
  watch_shells: null;
  open_shell: Shell;
  run_script: Shell;
  close_shell: null;
  read_shell: TerminalOutput;
  write_shell: null;
  resize_shell: null;
  list_ports: Port[];
  open_preview: PreviewAddress;
  check_ticket: TicketUse;
  recent_projects: string[];
  describe_folder: FolderFacts;
  list_folders: Subfolders;
  pick_folder: PickedFolder;
  cancel_pick: null;
  find_files: FoundFiles;
  list_resources: Resource[];
  list_branches: Branches;
  list_worktrees: Repository | null;
  remove_worktree: null;
  read_setup: Slice;
  resolve_setup: null;
  list_project_commands: ProjectCommands;
  list_worktree_powers: Power[];
  agree_to_commands: null;
  list_directory: Directory;
  read_file: FileView | null;
  compare: Comparison;
  read_diff: TextDiff;
  read_changed_image: StoredImage;
  revert: Overwritten;
  list_undoable: Undoable[];
  undo: Overwritten;
  set_line_counts: null;
  list_changes: Changes;
  read_change: FileDiff;
  preview_rewind: RewindPreview;
  restore_files: Restored;
  rewind: Run;
  describe_branch: Branch | null;
  list_conflicts: Conflict[];
  list_uncommitted: UncommittedFile[];
  propose_message: string;
  commit: Job;
  update_branch: Job;
  merge_branch: Job;
  push_branch: Job;
  open_pull_request: Job;
  preview_finish: FinishPlan;
  finish: Job;
  read_job: JobProgress | null;
  stop_job: null;
  read_pull_request: PullRequest | null;
  read_check_log: string;
  list_known_worktrees: KnownWorktree[];
  measure_folder: number;
  start_group: Run[];
  preview_keep: KeepPlan;
  keep: Keeping;
  read_keeping: Keeping | null;
  read_unified_diff: UnifiedDiff;
  start_review: Run;
  read_findings: Findings;
  send_findings: Run;
  replay: ReplayWindow | null;
  read_tool: Slice;
  read_image: StoredImage;
  export: Slice;
  report_session: SessionReport;
  rename: Renamed;
  list_projects: ProjectList;
  list_sessions: SessionList;
  search: Matches;
  usage: UsageReport;
  check_history: HistoryHealth;
  list_registry: Registered[];
  remove_ghost: null;
  list_processes: ProcessTree[];
  end_process: null;
  read_settings: ServiceSettings;
  write_settings: ServiceSettings;
  diagnose: Finding[];
  has_credentials: boolean;
  start_pairing: Pairing;
  cancel_pairing: null;
  list_devices: Device[];
  rename_device: null;
  revoke_device: null;
  look: null;
  push_key: PublicKey;
  subscribe: Subscribed;
  unsubscribe: null;
  test_notification: null;
  list_machines: Machine[];
  watch_machines: null;
  add_machine: Machine;
  remove_machine: null;
  reconnect_machine: Machine;
  upgrade_machine: Machine;
  locate_run: RunLocation;
  hold_message: HeldMessage;
  hold_answer: HeldMessage;
  list_held: HeldMessage[];
  watch_held: null;
  dismiss_held: null;
  find_places: Place[];
  identify_repository: RepositoryMarks | null;
  find_clone: string | null;
  offer_place: Place | null;
  locate_port: PortLocation;
  read_notifications: NotificationLog;
  look_for: null;
}
