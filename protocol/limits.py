"""Every size, count and rate that is refused past a bound. docs/reference/security.md lists them."""

KIB = 1024
MIB = 1024 * KIB

# What a person can send.
PROMPT_CHARS = 1_000_000
IMAGE_BYTES = 5 * MIB
PENDING_IMAGE_BYTES = 64 * MIB
QUEUED_PROMPTS = 100
QUEUED_CHARS = 4_000_000
QUEUED_BYTES = 128 * MIB
PATH_CHARS = 4096
FILE_BYTES = 100 * MIB
FILE_PIECE_BYTES = MIB
MESSAGE_FILES = 20
RUN_FILE_BYTES = 1024 * MIB
EXTRA_FOLDERS = 32
VARIABLES = 100
VARIABLE_CHARS = 32_000

# What a repository declares, and what a run is given.
PROJECT_FILE_BYTES = 256 * KIB
RUN_PORTS = 10
SETUP_OUTPUT_BYTES = 8 * MIB

# One connection to the gateway.
CONNECTIONS = 512
HTTP_HEAD_BYTES = 16 * KIB
HANDSHAKE_SECONDS = 10
SOCKET_MESSAGE_BYTES = 8 * MIB
COMMANDS_IN_FLIGHT = 128
COMMANDS_PER_SECOND = 500
COMMAND_BURST = 2000
WATCHED_RUNS = 128
PING_SECONDS = 20
UNSENT_PATCH_BYTES = 4 * MIB
UNSENT_REPLY_BYTES = 64 * MIB

# Between the supervisor and a worker. A frame must hold a prompt with all its images.
FRAME_BYTES = 96 * MIB
UNSENT_PIPE_BYTES = 128 * MIB
CLI_MESSAGE_BYTES = 128 * MIB

# An agent that speaks the Agent Client Protocol. Its first start can download it.
AGENT_START_SECONDS = 90
AGENT_ANSWER_SECONDS = 20
AGENT_LINE_BYTES = 64 * MIB
AGENT_REQUESTS = 100
AGENT_UNREAD_MESSAGES = 10_000

# How many calls a helper works on at once, while others wait their turn, and how long each may take.
HELPER_CALLS = 64
HELPER_CALL_SECONDS = 60

# What a snapshot holds of the thread. The rest is fetched on demand.
WINDOW_ITEMS = 200
WINDOW_CHARS = 1_000_000
TOOL_TEXT_CHARS = 32_000
REPLACED_BYTES = 256_000
SLICE_BYTES = 2 * MIB

# What a menu gets at once.
FILES_INDEXED = 500_000
FILE_MATCHES = 50
FOLDER_ENTRIES = 500

# What the viewer of files gets at once.
FILE_PAGE_BYTES = 512 * KIB
FILE_PAGE_LINES = 10_000
VIEWED_IMAGE_BYTES = 10 * MIB

# History.
PAGE_ENTRIES = 5000
USAGE_DAYS = 100_000
SEARCH_CHARS = 500
SEARCHED_INPUT_CHARS = 2000
# Only the start and the end of a tool's result are searched: results are most of a history's bytes.
SEARCHED_RESULT_CHARS = 500
# More of the end is searched if the call failed, or if its output was too long to show.
SEARCHED_LOG_END_CHARS = 4000

# A terminal.
TERMINAL_BACKLOG_BYTES = 32 * MIB
TERMINAL_READ_BYTES = 512 * KIB
TERMINAL_INPUT_BYTES = 8 * MIB
TERMINAL_CELLS = 1000

# The person's shells. Linux passes a program no argument above 128 KiB.
SHELLS = 48
SHELLS_OF_A_RUN = 12
SHELL_COMMAND_CHARS = 32_000
SHELL_BACKLOG_BYTES = MIB
SHELL_SCROLLBACK_LINES = 5000
SHELL_REPORT_CHARS = 30_000

# Previews.
PREVIEWS = 10
PREVIEW_TICKETS = 100
PREVIEW_TICKET_SECONDS = 300

# A run's changes.
CHANGED_FILES = 10_000
DIFF_BYTES = 4 * MIB
DIFF_LINES = 100_000
DIFF_LINE_CHARS = 2000
# What one snapshot copies into a repository: of one file, in all, and how many untracked files.
SNAPSHOT_FILE_BYTES = 32 * MIB
SNAPSHOT_BYTES = 256 * MIB
SNAPSHOT_NEW_FILES = 10_000

# Git jobs.
LOSSES_NAMED = 10_000
JOB_OUTPUT_BYTES = 2 * MIB
JOBS_KEPT = 50
CHECK_LOG_CHARS = 8000
COMMIT_MESSAGE_CHARS = 60_000

# The runs of one prompt, and what a reviewer is sent.
GROUP_RUNS = 6
REVIEWED_DIFF_CHARS = 100_000
REVIEWED_FILES = 300
REVIEWED_TASK_CHARS = 8000

# Schedules. A fast one fires several times within a minute.
SCHEDULES = 2000
FAST_SCHEDULES = 50
SCHEDULED_CHARS = 100_000
# How much of each prompt a list of schedules holds. Every page gets that list as it connects.
LISTED_CHARS = 500
FIRINGS_KEPT = 100
MISSED_LISTED = 20
MISSED_COUNTED = 1000
SENT_MESSAGES_KEPT = 20

# Other machines, and the link to each.
MACHINES = 100
LINK_CHANNELS = 256
LINK_MESSAGE_BYTES = 64 * MIB
LINK_SILENCE_SECONDS = 9
LINK_ANSWER_SECONDS = 30
# For each connection to a machine. If the hub's own connection goes past the burst, the link is dropped.
LINK_EVENTS_PER_SECOND = 1000
LINK_EVENT_BURST = 20_000
# The size of one read of a remote terminal. It is small, since other runs' tokens wait behind it.
LINK_TERMINAL_READ_BYTES = 128 * KIB
# What a shell's start-up files may print before the link's first byte.
LINK_PREAMBLE_BYTES = MIB

# Devices and notifications.
DEVICES = 100
PAIRING_SECONDS = 300
FAILED_ATTEMPTS_PER_MINUTE = 10
LOOK_SECONDS = 60
NOTIFICATION_SECONDS = 30
UNSENT_NOTIFICATIONS = 100

# What the hub keeps of each machine, and for it.
MACHINE_RUNS = 10_000
MACHINE_LISTING_BYTES = 16 * MIB
MACHINE_ROW_BYTES = MIB
MACHINE_ROWS_PER_SECOND = 1000
HELD_MESSAGES = 200
HELD_CHARS = 4_000_000
CLONES_TRIED = 200
CLONE_ROOTS = 4
CLONE_REMOTES = 50
LOGGED_NOTIFICATIONS = 100

# Runs.
DECISION_CHARS = 2000
STOP_SECONDS = 5.0
ENDED_RUNS_TOLD = 50
FINISHED_COMMANDS_KEPT = 50

# How many times in a row a run goes on by itself after a usage limit.
LIMIT_TRIES = 5
# The last second of the year 9999. It means "no deadline" in fields where released clients need a number.
NEVER = 253_402_300_799
