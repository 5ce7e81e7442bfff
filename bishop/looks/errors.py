"""How an action says that it must wait for pictures."""

from collections.abc import Iterable


class Unseen(Exception):
    """Raised, before anything has changed, for things that have no picture yet."""

    def __init__(self, ids: Iterable[int]) -> None:
        self.ids = tuple(ids)
        super().__init__(f"{len(self.ids)} things have no picture yet.")
