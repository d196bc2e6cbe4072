from enum import StrEnum


class EarlierResults(StrEnum):
    REPLACE = "replace"
    ADD = "add"
    SEPARATE = "separate"


class NumberedColumns(StrEnum):
    ASK = "ask"
    LINK = "link"
    LEAVE = "leave"
