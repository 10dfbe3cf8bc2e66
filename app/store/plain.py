"""Plain SQL that both databases take. Searching and indexing use it, since SQLAlchemy takes 0.15 s to import."""

import json
import re
import sqlite3
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from sqlalchemy import Connection

AnyConnection: TypeAlias = "sqlite3.Connection | Connection"
Row = dict[str, Any]
# They are stored as text, and given and taken as what it stands for.
JSON_COLUMNS = frozenset({"recipe", "breakdown", "classifier", "pronunciations"})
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


def named_rows(connection: AnyConnection, sql: str, **values: object) -> list[Row]:
    result = execute(connection, sql, **values)
    is_own = isinstance(result, sqlite3.Cursor)
    names = [column[0] for column in result.description] if is_own else list(result.keys())
    rows = [dict(zip(names, row, strict=True)) for row in result.fetchall()]
    for name in JSON_COLUMNS.intersection(names):
        for row in rows:
            if isinstance(row[name], str):  # PostgreSQL's driver has read it already
                row[name] = json.loads(row[name])
    return rows


def select(connection: AnyConnection, table: str, order: str = "", **equal: object) -> list[Row]:
    return named_rows(connection, f"SELECT * FROM {table} {_where(equal)} {order and 'ORDER BY'} {order}", **equal)


def insert(connection: AnyConnection, table: str, rows: Iterable[Mapping[str, object]], key: str = "") -> None:
    """The rows have the same columns. If their `key` columns are named, each takes the place of any with its key."""
    remaining = map(_stored, rows)
    if (first := next(remaining, None)) is None:
        return
    names, stored = list(first), chain([first], remaining)
    sql = f"INSERT INTO {table} ({', '.join(map(_quoted, names))}) VALUES (:{', :'.join(names)})"
    if key:
        sql += f" ON CONFLICT ({key}) DO UPDATE SET " + ", ".join(f"{it} = excluded.{it}" for it in map(_quoted, names))
    if isinstance(connection, sqlite3.Connection):
        connection.executemany(sql, stored)
    else:
        from sqlalchemy import text

        connection.execute(text(sql), list(stored))


def update(connection: AnyConnection, table: str, values: Mapping[str, object], **equal: object) -> None:
    changes = ", ".join(f"{_quoted(name)} = :new_{name}" for name in values)
    new = {f"new_{name}": value for name, value in _stored(values).items()}
    execute(connection, f"UPDATE {table} SET {changes} {_where(equal)}", **new, **equal)


def delete(connection: AnyConnection, table: str, **equal: object) -> int:
    """Gives how many rows went."""
    return int(execute(connection, f"DELETE FROM {table} {_where(equal)}", **equal).rowcount)


def _where(equal: Mapping[str, object]) -> str:
    """A list stands for any of its values."""
    met = [f"{_quoted(name)} {'IN' if isinstance(value, list) else '='} :{name}" for name, value in equal.items()]
    return f"WHERE {' AND '.join(met)}" if met else ""


def _quoted(name: str) -> str:
    return f'"{name}"'


def _stored(row: Mapping[str, object]) -> Row:
    stored = dict(row)
    for name in JSON_COLUMNS.intersection(row):
        stored[name] = json.dumps(row[name])
    return stored
