from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .results import Sent


class Error(Exception):
    """A refusal or failure. Its message names the cause and the remedy.

    `code` is "invalid", "not_found", "conflict", "too_large", "unavailable", "denied" or
    "internal". After "unavailable" a change may or may not have been made, and repeating it is
    harmless.
    """

    def __init__(self, message: str, code: str = "invalid") -> None:
        super().__init__(message)
        self.code = code
        # For `send`: the culprit's position among the experiments and the genes, if there is one,
        # and what was stored before the error.
        self.experiment: int | None = None
        self.gene: int | None = None
        self.sent: Sent | None = None
