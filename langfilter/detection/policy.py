"""From a verdict and what is wanted to keep or drop."""

from dataclasses import dataclass

from langfilter.verdict import ALL, Reason, Verdict

NO_RESPONSE = "no response"


@dataclass(frozen=True)
class Policy:
    languages: frozenset[str] = ALL
    keep_unknown: bool = True

    def wants(self, verdict: Verdict) -> bool:
        return verdict.language in self.languages

    def reason_to_drop(self, verdict: Verdict | None) -> str | None:
        if verdict is None:
            return None if self.keep_unknown else NO_RESPONSE
        if self.wants(verdict):
            return None
        reason = verdict.reason or Reason.ANOTHER_LANGUAGE
        return None if self.keep_unknown and reason is not Reason.ANOTHER_LANGUAGE else reason.value
