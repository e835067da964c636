"""What a run asks of the frontier."""

from dataclasses import dataclass

from langfilter.robots import AGENT

_LEASES_PER_PROMPT_ONE = 9


@dataclass(frozen=True)
class FrontierOptions:
    languages: frozenset[str]
    discover: bool = False
    focus: bool = True
    delay: float = 1.0
    concurrency: int = 32
    """Requests at once to hosts that answer promptly."""
    host_concurrency: int = 8
    """Requests at once to one host, when there is no delay."""
    obey_robots: bool = True
    robots_agent: str = AGENT
    max_depth: int | None = None
    max_time: float | None = None
    max_pages_per_host: int | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    follow_traps: bool = False
    refresh: float | None = None
    """The age in seconds at which a URL is fetched again."""
    render: bool = False

    @property
    def most_leases(self) -> int:
        """Requests at once, with those that wait for new, slow and dead hosts."""
        return _LEASES_PER_PROMPT_ONE * self.concurrency
