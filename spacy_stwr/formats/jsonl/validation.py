"""Pydantic models for a JSON record, and their validation errors in plain words."""

import json
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    create_model,
    model_validator,
)

from spacy_stwr.cast import GENDERS
from spacy_stwr.fields import Field, Kind
from spacy_stwr.schema import FIELDS, LAYERS, SPAN, TYPES

_EXPECTED = {
    "string_type": "a string",
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "list_type": "a list",
    "dict_type": "an object",
}


def shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else text[:59] + "…"


def _whole(value: Any) -> Any:
    """Tables of numbers, as in pandas, turn 3 into 3.0."""
    is_whole = isinstance(value, float) and abs(value) < 2**53 and value.is_integer()
    return int(value) if is_whole else value


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _labels(known: tuple[str, ...]) -> Any:
    """One label, or a list of them."""
    return Annotated[list[Literal[known]], BeforeValidator(_listed)]  # type: ignore[valid-type]


_Count = Annotated[int, BeforeValidator(_whole)]
_Gender: Any = Literal[GENDERS]


class _Object(BaseModel):
    model_config = ConfigDict(strict=True, extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        """A null value for one of our keys is treated as a missing key."""
        if not isinstance(data, dict):
            first = next(iter(cls.model_fields))
            raise ValueError(f"expected an object with {first!r}, found {shown(data)}.")
        ours = cls.model_fields
        return {key: value for key, value in data.items() if value is not None or key not in ours}


class _Range(_Object):
    start_char: _Count
    end_char: _Count

    @model_validator(mode="after")
    def _in_text(self, info: ValidationInfo) -> "_Range":
        start, end, length = self.start_char, self.end_char, info.context
        if not 0 <= start <= end <= length:  # type: ignore[operator]
            raise ValueError(
                f"{start} to {end} is not a valid range in a text of {length} characters."
            )
        return self


class _Section(_Range):
    kind: str
    level: _Count = 1
    title: str | None = None


class _Deleted(_Range):
    type: Literal[TYPES]  # type: ignore[valid-type]


def _declare(field: Field) -> tuple[Any, Any]:
    """A field's type and default. Gold may have several labels for one field."""
    if field.kind is Kind.LABEL:
        return _labels(field.labels), []
    types = {
        Kind.NUMBER: float,
        Kind.COUNT: _Count,
        Kind.FLAG: bool,
        Kind.LINKS: list[_Range],
        Kind.CAST: Annotated[list[str], BeforeValidator(_listed)],
    }
    return types[field.kind], [] if field.is_list else None


_SPAN_FIELDS: dict[str, Any] = {
    "type": (_labels(TYPES), []),
    "level": (Any, None),
    "manual": (_labels((SPAN, *(field.name for field in FIELDS))), []),
    **{field.name: _declare(field) for field in FIELDS},
}
_Span = create_model("_Span", __base__=_Range, **_SPAN_FIELDS)
_Character = create_model(
    "_Character",
    __base__=_Object,
    name=(str, ""),
    id=(str, ""),
    names=(list[str], []),
    descriptions=(list[str], []),
    gender=(_Gender, None),
    narrator=(bool, False),
    manual=(bool, False),
)
_Record = create_model(
    "_Record",
    __base__=_Object,
    text=(str, ...),
    id=(Any, None),
    format_version=(_Count, 1),
    meta=(dict, {}),
    provenance=(dict, {}),
    sections=(list[_Section], []),
    spans=(list[_Span], None),  # type: ignore[valid-type]
    annotated=(_labels(LAYERS), None),
    cast=(list[_Character], None),  # type: ignore[valid-type]
    checked=(list[_Range], None),
    deleted=(list[_Deleted], None),
)


def _explain(error: Any) -> str:
    key = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "")
    if error["type"] == "missing":
        return f"{key!r} is missing. The keys are {shown(list(error['input']))}."
    if error["type"] == "literal_error":
        known = error["ctx"]["expected"].replace("'", "").replace(" or ", ", ")
        return f"unknown {key} {shown(error['input'])}. Use one of {known}."
    if expected := _EXPECTED.get(error["type"]):
        return f"{key!r} must be {expected}, not {shown(error['input'])}."
    return error["msg"].removeprefix("Value error, ")


def validate_record(data: Any) -> Any:
    """The record with every value checked, or a ValueError that says what is wrong with it."""
    text = data.get("text") if isinstance(data, dict) else None
    try:
        return _Record.model_validate(data, context=len(text) if isinstance(text, str) else 0)
    except ValidationError as error:
        raise ValueError(_explain(error.errors()[0])) from None
