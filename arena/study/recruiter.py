"""How participants come from a recruiter such as Prolific, and go back to it."""

from typing import Annotated
from urllib.parse import quote

from pydantic import Field, field_validator

from arena.study.section import Section

Code = Annotated[str, Field(min_length=1, max_length=100)]
Parameter = Annotated[str, Field(min_length=1, max_length=60)]
Amount = Annotated[float, Field(ge=0, le=10_000)]


class Codes(Section):
    completed: Code | None = None
    no_consent: Code | None = None
    failed_check: Code | None = None
    no_partner: Code | None = None
    partner_left: Code | None = None
    left: Code | None = None


class Recruiter(Section):
    id_parameter: Parameter = "PROLIFIC_PID"
    study_parameter: Parameter = "STUDY_ID"
    session_parameter: Parameter = "SESSION_ID"
    return_url: str = "https://app.prolific.com/submissions/complete?cc={code}"
    bonus_per_game: Amount = 0
    bonus_per_success: Amount = 0
    """For a right verdict, or for passing as human."""
    codes: Codes = Codes()

    @field_validator("return_url")
    @classmethod
    def _check_url(cls, url: str) -> str:
        if not url.startswith(("https://", "http://")):
            raise ValueError("'prolific.return_url' should begin with https://.")
        return url

    def code(self, reason: str) -> str | None:
        """Someone whose partner left has done all that was asked, so is never without a code."""
        code: str | None = getattr(self.codes, reason, None)
        return code or (self.codes.completed if reason == "partner_left" else None)

    def url(self, code: str) -> str:
        return self.return_url.replace("{code}", quote(code, safe=""))
