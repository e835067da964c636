"""What the frontier knows about each host. It is stored as JSON, so it is part of the format.

A host has four parts. Other modules read their fields, but change them only through their methods.
"""

import json
from dataclasses import dataclass, field
from typing import Self

from langfilter.frontier.entries import ForeignData, Origin, to_json
from langfilter.frontier.hosts.answers import Answers
from langfilter.frontier.hosts.health import Health
from langfilter.frontier.hosts.queues import Queues
from langfilter.frontier.hosts.timing import Timing
from langfilter.urls import host_of


@dataclass(slots=True)
class Host:
    """One scheme, name and port."""

    origin: Origin
    queues: Queues = field(default_factory=Queues)
    timing: Timing = field(default_factory=Timing)
    health: Health = field(default_factory=Health)
    answers: Answers = field(default_factory=Answers)

    @property
    def name(self) -> str:
        return host_of(self.origin)

    @property
    def is_valued(self) -> bool:
        """Whether the user has named it, or it has given a text."""
        return self.queues.is_seed or self.answers.has_texts

    @property
    def is_due_for_a_probe(self) -> bool:
        return not (self.answers.is_probed or self.health.is_in_trouble)

    def to_json(self) -> str:
        parts = self.queues, self.timing, self.health, self.answers
        return to_json([self.origin, *(part.to_data() for part in parts)])

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            origin, queues, timing, health, answers = json.loads(text)
            return cls(
                origin,
                Queues.from_data(queues),
                Timing.from_data(timing),
                Health.from_data(health),
                Answers.from_data(answers),
            )
        except (ValueError, TypeError, KeyError, AttributeError):
            raise ForeignData from None
