"""The base of every section of a study file."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from granubench.errors import unknown


class Section(BaseModel):
    """Refuses an unknown key, and suggests the nearest valid one."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
        return given
