"""The life of a run, as a table: (phase, event) gives (phase, effects). It does no I/O and reads no clock.

    new ─▶ opening ─▶ live ─────▶ stopping ─────────▶ cleaning_up ──────▶ ended
                       ⇅              ▲                    ▲                ▲
                  rehearsing ─▶ stopping_for_next ─▶ cleaning_for_next ─▶ reserved

A move or a rewind takes the lower line, to open the next run, and goes back up if it is called off.
An event with no row changes nothing. If that event is a request, such as `replace`, it is refused.
"""

from typing import Literal

Phase = Literal[
    "new",  # The run has a record, and nobody follows its worker yet.
    "opening",  # Its worker is starting.
    "live",
    "stopping",  # Its worker was asked to stop.
    "cleaning_up",  # Its worker is gone. What it left is being removed, and its record completed.
    "ended",
    "rehearsing",  # As `live`, while a check is made that a successor could open.
    "stopping_for_next",  # As `stopping`, with the place kept for the successor.
    "cleaning_for_next",  # As `cleaning_up`, with the place kept.
    "reserved",  # As `ended`, with the place kept.
]
Event = Literal[
    "open",
    "adopt",  # An earlier supervisor opened the run.
    "opened",  # The worker has reported that the run is open.
    "stop",  # A person asks for it, or the service shuts down.
    "idle",  # Nobody has used the run for too long.
    "leaving",  # The worker has begun to stop by itself.
    "overdue",  # The worker is taking too long to open, or to stop.
    "worker_gone",
    "cleaned_up",
    "replace",  # A move or a rewind asks to begin,
    "rehearsed",  # then to stop the run,
    "hand_over",  # then to give the place to the successor.
    "give_up",  # It has failed.
]
Effect = Literal["run_worker", "ask_to_stop", "kill", "clean_up", "report_end"]

TABLE: dict[tuple[Phase, Event], tuple[Phase, list[Effect]]] = {
    ("new", "open"): ("opening", ["run_worker"]),
    ("new", "adopt"): ("live", ["run_worker"]),
    ("opening", "opened"): ("live", []),
    ("opening", "stop"): ("stopping", ["ask_to_stop"]),
    ("opening", "overdue"): ("stopping", ["ask_to_stop"]),
    ("opening", "worker_gone"): ("cleaning_up", ["clean_up"]),
    ("live", "stop"): ("stopping", ["ask_to_stop"]),
    ("live", "idle"): ("stopping", ["ask_to_stop"]),
    ("live", "leaving"): ("stopping", ["ask_to_stop"]),
    ("live", "worker_gone"): ("cleaning_up", ["clean_up"]),
    ("live", "replace"): ("rehearsing", []),
    ("stopping", "overdue"): ("stopping", ["kill"]),
    ("stopping", "worker_gone"): ("cleaning_up", ["clean_up"]),
    ("cleaning_up", "cleaned_up"): ("ended", ["report_end"]),
    # A move or a rewind.
    ("rehearsing", "rehearsed"): ("stopping_for_next", ["ask_to_stop"]),
    ("rehearsing", "give_up"): ("live", []),
    ("rehearsing", "stop"): ("stopping", ["ask_to_stop"]),
    ("rehearsing", "idle"): ("stopping", ["ask_to_stop"]),
    ("rehearsing", "leaving"): ("stopping", ["ask_to_stop"]),
    ("rehearsing", "worker_gone"): ("cleaning_up", ["clean_up"]),
    ("stopping_for_next", "worker_gone"): ("cleaning_for_next", ["clean_up"]),
    ("stopping_for_next", "overdue"): ("stopping_for_next", ["kill"]),
    ("stopping_for_next", "stop"): ("stopping", []),
    ("stopping_for_next", "give_up"): ("stopping", []),
    ("cleaning_for_next", "cleaned_up"): ("reserved", ["report_end"]),
    ("cleaning_for_next", "stop"): ("cleaning_up", []),
    ("cleaning_for_next", "give_up"): ("cleaning_up", []),
    ("reserved", "hand_over"): ("ended", []),
    ("reserved", "give_up"): ("ended", []),
    ("reserved", "stop"): ("ended", []),
}

# The phases in which a run takes commands, and those in which it counts against the cap.
ACTIVE: set[Phase] = {"opening", "live", "rehearsing"}
HOLDING_A_PLACE: set[Phase] = {*ACTIVE, "stopping_for_next", "cleaning_for_next", "reserved"}
