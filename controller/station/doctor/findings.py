"""What a check has found."""

from dataclasses import dataclass, replace

STOP_FIRST = "If the table is running, stop it first: sudo systemctl stop cardtable."


@dataclass(frozen=True, slots=True)
class Finding:
    """The state of one part of the table, with a remedy if it is at fault."""

    part: str
    found: str
    # None where all is well.
    remedy: str | None = None
    # It may hold a name, a card or a path of the user's, so no report may repeat it.
    private: bool = False

    @property
    def summary(self) -> str:
        return f"{'ok   ' if self.remedy is None else 'FAULT'} {self.part}: {self.found}"

    @property
    def shared(self) -> str:
        return replace(self, found="(left out)").summary if self.private else self.summary
