"""A state to and from JSON, as pydantic's `TypeAdapter` would do it.

Every command reads a snapshot, and an adapter takes ten times as long to make as this schema of the few types
that states use. tests/store/test_state_codec.py holds that the two agree.
"""

from collections.abc import Callable, MutableMapping
from dataclasses import MISSING, Field, fields, is_dataclass
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic_core import CoreSchema, SchemaSerializer, SchemaValidator
from pydantic_core import core_schema as schema

_PLAIN: dict[object, CoreSchema] = {
    int: schema.int_schema(),
    str: schema.str_schema(),
    bool: schema.bool_schema(),
    Any: schema.any_schema(),
}


class StateCodec:
    def __init__(self, state_type: type) -> None:
        self._schema = _schema_of(state_type)

    def validate_json(self, text: bytes) -> Any:
        return self._validator.validate_json(text)

    def dump_json(self, state: object, include: set[str] | None = None) -> bytes:
        return self._serializer.to_json(state, include=include)

    @cached_property
    def _validator(self) -> SchemaValidator:
        return SchemaValidator(self._schema)

    @cached_property
    def _serializer(self) -> SchemaSerializer:
        return SchemaSerializer(self._schema)


codec_for: Callable[[type], StateCodec] = cache(StateCodec)


def _schema_of(kind: Any) -> CoreSchema:
    if kind in _PLAIN:
        return _PLAIN[kind]
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Annotated and isinstance(inner[1], str):
        return _schema_of(inner[0])
    if origin in (dict, MutableMapping):
        return schema.dict_schema(_schema_of(inner[0]), _schema_of(inner[1]))
    if origin is list:
        return schema.list_schema(_schema_of(inner[0]))
    if origin is tuple and inner[-1] is ...:
        return schema.tuple_schema([_schema_of(inner[0])], variadic_item_index=0)
    if origin is tuple:
        return schema.tuple_schema([*map(_schema_of, inner)])
    if origin in (Union, UnionType):
        choices = [_schema_of(it) for it in inner if it is not NoneType]
        either = choices[0] if len(choices) == 1 else schema.union_schema([*choices])
        return schema.nullable_schema(either) if NoneType in inner else either
    if isinstance(kind, type) and is_dataclass(kind):
        return schema.dataclass_schema(
            kind,
            schema.dataclass_args_schema(kind.__name__, [*map(_field, fields(kind))]),
            [it.name for it in fields(kind)],
            slots=hasattr(kind, "__slots__"),
            post_init=hasattr(kind, "__post_init__"),
        )
    from pydantic import TypeAdapter

    return TypeAdapter(kind).core_schema


def _field(field: Field[Any]) -> schema.DataclassField:
    kind = _schema_of(field.type)
    if field.default_factory is not MISSING:
        kind = schema.with_default_schema(kind, default_factory=field.default_factory)
    elif field.default is not MISSING:
        kind = schema.with_default_schema(kind, default=field.default)
    return schema.dataclass_field(field.name, kind)
