"""New rows that are quick to make. A round for a lecture hall needs thousands at once."""

from functools import cache
from typing import Any, TypeVar

from sqlmodel import SQLModel

R = TypeVar("R", bound=SQLModel)


def draft(table: type[R], **values: object) -> R:
    """Only to be read and added: it skips the ORM's tracking, which is nearly all of the cost."""
    row: R = table.__new__(table)
    vars(row).update(_defaults(table), **values)
    return row


@cache
def _defaults(table: type[SQLModel]) -> dict[str, Any]:
    fields = table.model_fields.items()
    return {name: field.default for name, field in fields if not field.is_required()}
