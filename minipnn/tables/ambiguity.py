"""The error for a file that has more than one valid interpretation."""

from typing import NamedTuple

from minipnn.formatting import quote_argument


class Ambiguity(NamedTuple):
    """A decision that the file's content does not determine.

    Attributes:
        text: A description of the ambiguity.
        answers: The command-line arguments that select each interpretation, the likeliest first.
    """

    text: str
    answers: list[list[str]]

    def __str__(self) -> str:
        options = [" ".join(map(quote_argument, arguments)) for arguments in self.answers]
        return f"{self.text} Give {' or '.join(options[:2])}{', and so on' * (len(options) > 2)}."


class AmbiguousTableError(ValueError):
    """All the `ambiguities` of the file named `source`, in one error."""

    def __init__(self, source: str, ambiguities: list[Ambiguity]) -> None:
        super().__init__(source, ambiguities)
        self.source = source
        self.ambiguities = ambiguities

    def __str__(self) -> str:
        return f"{self.source}: " + "\n".join(map(str, self.ambiguities))
