"""The history helper: it reads stored sessions, and keeps their index."""

import gc
import os
from pathlib import Path

from etabli.protocol.private.importing import quick_imports

with quick_imports("importlib.metadata", "psutil", "tomllib"):
    from etabli.protocol.handlers import Handlers
    from etabli.protocol.private.config import CONFIG_VARIABLE
    from etabli.protocol.private.disk import state_folder
    from etabli.workers.helpers.history.queries import Queries
    from etabli.workers.helpers.history.replays import Replays
    from etabli.workers.helpers.index.history_index import HistoryIndex
    from etabli.workers.helpers.serving import Server
    from etabli.workers.helpers.sessions import Sessions

if __name__ == "__main__":
    # A scan makes millions of short-lived objects and no cycle, so frequent collections would be wasted.
    gc.set_threshold(50_000)
    config = os.environ.get(CONFIG_VARIABLE)
    sessions = Sessions(state_folder())
    queries = Queries(HistoryIndex(state_folder(), Path(config) if config else None), sessions)
    Server(Handlers(queries, Replays(sessions))).serve(queries.scan)
