"""Immutable records that compare by type: frozen dataclasses, without the cost of their import."""

from __future__ import annotations

from operator import attrgetter

__all__ = ["Value", "cached"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from functools import cached_property as cached
    from typing import Any, Self, dataclass_transform
else:

    class cached:
        """`cached_property` without the lock that makes it slow on Python 3.11."""

        def __init__(self, work_out):
            self._work_out, self.__doc__ = work_out, work_out.__doc__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            setattr(instance, self._work_out.__name__, value := self._work_out(instance))
            return value

    def dataclass_transform():
        return lambda cls: cls


_CONSTRUCTORS: dict[int, Any] = {}


def _constructor(fields: int) -> Any:
    """Compiling is slow and renaming quick, so classes with as many fields share the code."""
    if fields not in _CONSTRUCTORS:
        names = [f"_{place}" for place in range(fields)]
        scope: dict[str, Any] = {}
        body = "; ".join([f"self.{name} = {name}" for name in names]) or "pass"
        exec(f"def __init__(self, {', '.join(names)}): {body}", scope)
        _CONSTRUCTORS[fields] = scope["__init__"]
    return _CONSTRUCTORS[fields]


@dataclass_transform()
class Value:
    """Annotated attributes are the fields, which never change. Only those are compared."""

    _hash = 0

    def __init_subclass__(cls) -> None:
        kind: Any = cls
        inherited = getattr(cls, "__match_args__", ())
        names = tuple(dict.fromkeys((*inherited, *cls.__annotations__)))
        kind.__match_args__ = names  # type: ignore[misc]
        kind._identity = attrgetter("__class__", *names)
        if kind.__init__.__module__ == __name__:
            # A constructor that was compiled for its parent would lack its own fields.
            kind.__init__ = Value.__init__

    def __init__(self: Any, *values: object, **named: object) -> None:
        """Gives the class a constructor as dataclasses do, so that Python checks its arguments.

        That waits for the first instance, since a plain roll uses few of the classes that it loads.
        """
        kind, names = type(self), self.__match_args__
        code = _constructor(len(names)).__code__.replace(
            co_varnames=("self", *names), co_names=names
        )
        defaults = tuple([getattr(kind, name) for name in names if hasattr(kind, name)])
        if not all(hasattr(kind, name) for name in names[len(names) - len(defaults) :]):
            raise TypeError(f"the fields of {kind.__name__} that have defaults must come last")
        function: Any = type(_constructor)
        kind.__init__ = function(code, globals(), "__init__", defaults)
        kind.__init__.__qualname__ = kind.__name__
        kind.__init__(self, *values, **named)

    def but(self, **changes: object) -> Self:
        """A copy with some fields changed. An unknown field is a TypeError."""
        return type(self)(**self._fields() | changes)

    def _fields(self: Any) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__match_args__}

    def __eq__(self: Any, other: Any) -> bool:
        return type(other) is type(self) and self._identity(self) == self._identity(other)

    def __hash__(self: Any) -> int:
        if not self._hash:
            self._hash = hash(self._identity(self))
        return self._hash  # type: ignore[no-any-return]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._fields().values()))})"

    def __reduce__(self) -> tuple[Any, ...]:
        # A cached hash means nothing in another process.
        return type(self), tuple(self._fields().values())
