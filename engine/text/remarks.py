"""What the engine says about input: problems, hints and changes all have this one shape."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

Location = tuple[str | int, ...]


@dataclass(frozen=True, slots=True)
class Remark:
    """`code` is stable, for programs. `message` stands alone: it names the place and the remedy.

    `location` is a path into the input's mapping form, such as `("lines", 1, 0)`; empty means the whole.
    """

    code: str
    message: str
    location: Location = ()

    def under(self, *parents: str | int) -> "Remark":
        """The same remark, located in a document that holds the input at `parents`."""
        return replace(self, location=(*parents, *self.location))


class InputError(ValueError):
    """Input was refused. `problems` holds every fault found, not only the first."""

    def __init__(self, problems: Iterable[Remark]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(problem.message for problem in self.problems)

    def under(self, *parents: str | int) -> "InputError":
        return type(self)(problem.under(*parents) for problem in self.problems)


class MalformedError(InputError):
    """The input could not be read at all."""


class IllegalError(InputError):
    """The input was read, and breaks the rules."""


@contextmanager
def located(*parents: str | int, gather: list[Remark] | None = None) -> Iterator[None]:
    """Place the block's problems under `parents`; with `gather`, add them to it and carry on."""
    try:
        yield
    except InputError as error:
        if gather is None:
            raise error.under(*parents) from None
        gather.extend(error.under(*parents).problems)
