"""Plain SQL that both databases take. A search reads by it, since importing SQLAlchemy takes longer than searching."""

import re
import sqlite3
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from sqlalchemy import Connection

AnyConnection: TypeAlias = "sqlite3.Connection | Connection"
_PLACE = re.compile(r":(\w+)")


def execute(connection: AnyConnection, sql: str, **values: object) -> Any:
    """The driver's cursor, or SQLAlchemy's. A value stands at `:name`, and a list at `IN :name`."""
    if not isinstance(connection, sqlite3.Connection):
        from sqlalchemy import bindparam, text

        lists: list[Any] = [bindparam(name, expanding=True) for name, it in values.items() if isinstance(it, list)]
        return connection.execute(text(sql).bindparams(*lists), values)
    given: list[object] = []

    def placed(name: re.Match[str]) -> str:
        given.extend(own := value if isinstance(value := values[name[1]], list) else [value])
        return f"({','.join('?' * len(own))})"

    return connection.execute(_PLACE.sub(placed, sql) if values else sql, given)


def all_rows(connection: AnyConnection, sql: str, **values: object) -> list[Any]:
    return list(execute(connection, sql, **values).fetchall())


def one_value(connection: AnyConnection, sql: str) -> Any:
    [(value,)] = all_rows(connection, sql)
    return value
