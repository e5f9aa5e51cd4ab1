"""Where a new run could open: which machines have a folder's repository, and how much room each has."""

import contextlib
from collections.abc import Iterable

from etabli.protocol.commands import FindClone, IdentifyRepository, ListProjects, RecentProjects
from etabli.protocol.limits import CLONES_TRIED, PATH_CHARS
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.hub import Place, RepositoryMarks
from etabli.supervisor.folders.pasted import find_folder
from etabli.supervisor.processes.helper import Helper
from etabli.supervisor.runs.table import RunTable


def best_first(places: Iterable[Place]) -> list[Place]:
    """Sorts by free places, then by places that a run at rest could give up. Among equals, this machine comes
    first."""
    return sorted(places, key=lambda each: (-each.free, -each.resting, each.machine or ""))


class OwnPlaces:
    """Finds this machine's clone of a repository, and tells how much room this machine has."""

    def __init__(self, runs: RunTable, projects: Helper) -> None:
        self._runs = runs
        self._projects = projects
        self._home = runs.around.environment.home

    async def identify(self, folder: str) -> tuple[Place, RepositoryMarks | None]:
        found = str(await find_folder(folder, self._home))
        marks = await self._projects.call(IdentifyRepository(found), found)
        return self._place_in(found), marks

    def has_all(self, agents: Iterable[str]) -> bool:
        return set(agents) <= {each.name for each in self._runs.around.agents().offers() if each.available}

    async def offer(self, marks: RepositoryMarks, agents: Iterable[str] = ()) -> Place | None:
        if not self.has_all(agents):
            return None
        is_under_home = marks.checkout.partition("/")[0] == "~"
        same_path = f"{self._home}{marks.checkout[1:]}" if is_under_home else marks.checkout
        latest = sorted(self._runs.all(), key=lambda run: -run.active_at)
        known = dict.fromkeys([*(run.repository for run in latest), *await self._projects_in_history()])
        others = tuple(each for each in known if each.startswith("/"))[:CLONES_TRIED]
        folder = await self._projects.call(FindClone(same_path[:PATH_CHARS], marks, others), same_path)
        return self._place_in(folder) if folder else None

    async def _projects_in_history(self) -> list[str]:
        """Asks for the recent projects too: they need no index, whose first scan may have only begun."""
        found: list[str] = []
        with contextlib.suppress(Refusal):
            found += await self._runs.history.call(RecentProjects())
            found += (each.cwd for each in (await self._runs.history.call(ListProjects())).projects)
        return found

    def _place_in(self, folder: str) -> Place:
        return Place(None, folder, *self._runs.around.places.room())
