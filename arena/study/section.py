"""What all parts of a study file share."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Markdown = Annotated[str, Field(max_length=30_000)]


class Section(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, extra="forbid", allow_inf_nan=False)
