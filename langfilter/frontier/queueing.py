"""Which addresses join the frontier, in which lane, and which lane goes next."""

from collections.abc import Collection
from dataclasses import dataclass

from langfilter.frontier.entries import Entry, Hint, Host
from langfilter.frontier.steering import PROMISING, lane_for, lane_scores, unfocused_scores
from langfilter.frontier.store import Store, Transaction
from langfilter.urls import host_of, url_id

# An address's mark holds its least depth, and how far up the ladder it has come. It is queued
# again when either improves, and the copy that this leaves behind is skipped in its turn.
_ORDINARY, _PROMOTED, _TAKEN = range(3)
_RUNGS = 4
_TOO_DEEP = "deep "
_FAILED = "failed "


@dataclass(frozen=True)
class Queueing:
    store: Store
    focus: bool
    max_depth: int | None
    started_at: float

    def add(self, changes: Transaction, entries: Collection[Entry]) -> None:
        if not entries:
            return
        # Reading the hosts first makes a shared store notice if their marks change meanwhile.
        changes.load({host_of(entry.url) for entry in entries})
        keys = [_key(entry) for entry in entries]
        for entry, key, stored in zip(entries, keys, self.store.read_marks(keys), strict=True):
            rung = _PROMOTED if entry.hint <= Hint.STRONG else _ORDINARY
            if (mark := changes.marks.get(key, stored)) is not None:
                depth, known_rung = divmod(mark, _RUNGS)
                is_shallower = self.max_depth is not None and entry.depth < depth
                if not is_shallower and rung <= known_rung:
                    continue
                entry = entry._replace(depth=min(depth, entry.depth))
            changes.marks[key] = entry.depth * _RUNGS + rung
            self.push(changes, entry)

    def push(self, changes: Transaction, entry: Entry) -> None:
        host = changes.host(host_of(entry.url))
        if self.is_too_deep(entry.depth):
            changes.push(host, f"{_TOO_DEEP}{entry.depth}", entry)
        else:
            changes.push(host, lane_for(entry, host) if self.focus else f"{Hint.COLD:d}/", entry)

    def put_back(self, changes: Transaction, entry: Entry, *, for_next_run: bool = False) -> None:
        """Queue an entry that was taken."""
        entry = entry._replace(was_taken=True)
        if for_next_run:
            changes.push(changes.host(host_of(entry.url)), f"{_FAILED}{self.started_at}", entry)
        else:
            self.push(changes, entry)

    def take(self, changes: Transaction, entry: Entry) -> bool:
        """Mark an entry as taken. Return false for a copy that a better one has replaced."""
        if entry.was_taken:
            return True
        key = _key(entry)
        depth, rung = divmod(self.store.read_marks([key])[0] or 0, _RUNGS)
        if rung == _TAKEN or entry.depth > depth:
            return False
        changes.marks[key] = depth * _RUNGS + _TAKEN
        return True

    def is_too_deep(self, depth: int) -> bool:
        return self.max_depth is not None and depth > self.max_depth

    def scores(self, host: Host) -> dict[str, float]:
        """Score the lanes that this run may fetch from."""
        scores = lane_scores(host) if self.focus else unfocused_scores(host)
        if host.leases:  # A page under way may bring better links than a guess.
            scores = {name: x for name, x in scores.items() if int(name[0]) != Hint.GUESS}
        for name in host.lanes:
            if (name.startswith(_TOO_DEEP) and not self.is_too_deep(int(name.split()[1]))) or (
                name.startswith(_FAILED) and float(name.split()[1]) < self.started_at
            ):
                scores[name] = PROMISING
        return scores


def _key(entry: Entry) -> int:
    return int(url_id(entry.url)[:15], 16)
