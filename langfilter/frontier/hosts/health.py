"""Whether a host is well.

=============  =================================================  =============
From           When                                               To
=============  =================================================  =============
WELL           Several URLs fail in a row, or many show one page  TO_BE_CHECKED
WELL           The same, with no page that has worked before      BACKING_OFF
WELL           robots.txt fails                                   BACKING_OFF
TO_BE_CHECKED  A page that has worked before still does           WELL
TO_BE_CHECKED  That page fails too                                BACKING_OFF
BACKING_OFF    It has failed too often, or for too long           GIVEN_UP
any            Its certificate, address or proxy is refused       GIVEN_UP
GIVEN_UP       It fails at the first try of a new run             BACKING_OFF
any            A page answers                                     WELL
=============  =================================================  =============
"""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Self

from langfilter.frontier.entries import Failure, UrlKey, set_fields


class Condition(IntEnum):
    WELL = 0
    TO_BE_CHECKED = 1
    BACKING_OFF = 2
    GIVEN_UP = 3


@dataclass(slots=True)
class Health:
    condition: Condition = Condition.WELL
    suspects: list[UrlKey] = field(default_factory=list)
    """The URLs that have failed since the last good answer, once for each try."""
    paused_at: float = 0
    paused_until: float = 0
    """A later run does not wait for this."""
    # The rest is about a host that is in trouble.
    failure: Failure | None = None
    cause: str = ""
    is_robots_failing: bool = False
    failing_since: float = 0
    failure_count: int = 0

    @property
    def needs_check(self) -> bool:
        return self.condition is Condition.TO_BE_CHECKED

    @property
    def is_in_trouble(self) -> bool:
        return self.condition in (Condition.BACKING_OFF, Condition.GIVEN_UP)

    def suspect(self, key: UrlKey) -> None:
        self.suspects.append(key)

    def take_suspects(self) -> list[UrlKey]:
        suspects, self.suspects = self.suspects, []
        return suspects

    def ask_for_check(self) -> None:
        if self.condition is Condition.WELL:
            self.condition = Condition.TO_BE_CHECKED

    def drop_check(self) -> None:
        if self.needs_check:
            self.condition = Condition.WELL

    def recover(self) -> None:
        self.condition, self.suspects = Condition.WELL, []
        self.failure, self.cause, self.is_robots_failing, self.failure_count = None, "", False, 0

    def begin_trouble(self, now: float) -> None:
        self.failing_since, self.failure_count = now, 0

    def back_off(self, failure: Failure, cause: str, *, is_robots: bool) -> None:
        self.condition = Condition.BACKING_OFF
        self.failure, self.cause, self.is_robots_failing = failure, cause, is_robots
        self.failure_count += 1

    def give_up(self) -> None:
        self.condition = Condition.GIVEN_UP

    def pause(self, now: float, seconds: float) -> None:
        self.paused_at, self.paused_until = now, now + seconds

    def to_data(self) -> dict[str, Any]:
        return set_fields(self) | ({"failure": self.failure.name} if self.failure else {})

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        failure = Failure[data["failure"]] if "failure" in data else None
        data = data | {"condition": Condition(data.get("condition", 0)), "failure": failure}
        return cls(**data)
