"""A WHERE clause that is put together from a list's filters."""

from collections.abc import Collection


class WhereClause:
    """Holds only those that apply, so that each mix of filters gets a plan of its own."""

    def __init__(self, *taken: object) -> None:
        """`taken` are the query's own $1, $2 and so on."""
        self.values = list(taken)
        self._clauses: list[str] = []

    def add(self, clause: str, value: object) -> None:
        if value is not None:
            self.values.append(value)
            self._clauses.append(clause.replace("?", f"${len(self.values)}"))

    def among(self, column: str, values: Collection[object] | None) -> None:
        """With one value, equality lets an index give the rows' order."""
        if values is not None and len(values) == 1:
            self.add(f"{column} = ?", *values)
        else:
            self.add(f"{column} = ANY(?)", values)

    def __str__(self) -> str:
        return " AND ".join(self._clauses) or "true"
