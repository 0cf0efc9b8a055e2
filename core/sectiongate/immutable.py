"""The base of the values that move through the product."""

from typing import Any, dataclass_transform

import msgspec


class _KeywordOnly(msgspec.StructMeta):
    # msgspec does not pass kw_only on to subclasses.
    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **options: Any) -> Any:
        return super().__new__(cls, name, bases, namespace, kw_only=True, **options)


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(msgspec.field,))
class Immutable(msgspec.Struct, metaclass=_KeywordOnly, frozen=True):
    """Frozen, and built with keywords."""
