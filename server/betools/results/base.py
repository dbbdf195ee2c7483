"""What every result has."""

import msgspec


class Result(msgspec.Struct, kw_only=True):
    warnings: list[str] = []
