"""The tables of a session. docs/reference/session-format.md describes them."""

import sqlite3
from contextlib import closing
from functools import cache

FORMAT_VERSION = 3
APPLICATION_ID = int.from_bytes(b"Tbya")

GENERATED = """generated (
    series TEXT, first INTEGER, games INTEGER NOT NULL, positions INTEGER NOT NULL, nodes INTEGER NOT NULL,
    checked INTEGER NOT NULL, whiteWins INTEGER NOT NULL, draws INTEGER NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (series, first))"""
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE records (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE files (bundle TEXT, name TEXT, data BLOB NOT NULL, PRIMARY KEY (bundle, name));
CREATE TABLE batches (
    batch INTEGER PRIMARY KEY, name TEXT UNIQUE NOT NULL, config TEXT NOT NULL, games INTEGER NOT NULL);
CREATE TABLE players (
    batch INTEGER, name TEXT, settings TEXT NOT NULL, bundle TEXT NOT NULL, program TEXT, PRIMARY KEY (batch, name));
CREATE TABLE pairings (
    batch INTEGER, pairing INTEGER, first TEXT NOT NULL, second TEXT NOT NULL, varied TEXT NOT NULL,
    counted INTEGER, verdict TEXT, conditions TEXT NOT NULL, label TEXT NOT NULL, PRIMARY KEY (batch, pairing));
CREATE TABLE openings (
    batch INTEGER, opening INTEGER, fen TEXT, moves TEXT NOT NULL, name TEXT NOT NULL, position INTEGER NOT NULL,
    draws INTEGER NOT NULL, PRIMARY KEY (batch, opening)) WITHOUT ROWID;
CREATE TABLE results (
    batch INTEGER, number INTEGER, pairing INTEGER, halfPoints INTEGER NOT NULL, reason TEXT NOT NULL,
    termination TEXT NOT NULL, detail TEXT NOT NULL, digest INTEGER NOT NULL, game INTEGER NOT NULL,
    whiteMoves INTEGER NOT NULL, whiteDepth INTEGER NOT NULL,
    whiteNodes INTEGER NOT NULL, whiteSeconds REAL NOT NULL,
    blackMoves INTEGER NOT NULL, blackDepth INTEGER NOT NULL,
    blackNodes INTEGER NOT NULL, blackSeconds REAL NOT NULL,
    PRIMARY KEY (batch, number, pairing)) WITHOUT ROWID;
CREATE TABLE games (game INTEGER PRIMARY KEY, moves BLOB NOT NULL);
CREATE TABLE unfinished (
    batch INTEGER, number INTEGER, pairing INTEGER, ply INTEGER, moves TEXT NOT NULL,
    PRIMARY KEY (batch, number, pairing, ply));
CREATE TABLE {GENERATED};
"""


def empty_database() -> sqlite3.Connection:
    """In memory."""
    database = sqlite3.connect(":memory:")
    database.executescript(SCHEMA)
    return database


@cache
def type_checks() -> dict[str, str]:
    """For each table, a query that finds a value of the wrong type. STRICT tables would shut out older SQLites."""
    faults: dict[str, list[str]] = {}
    with closing(empty_database()) as database:
        for table, column, kind, is_required in database.execute(
            """SELECT t.name, c.name, lower(c.type), c."notnull" OR c.pk
            FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"""
        ):
            allowed = f"'{kind}'" if is_required else f"'{kind}', 'null'"
            faults.setdefault(table, []).append(f"typeof({column}) NOT IN ({allowed})")
    return {table: f"SELECT 1 FROM {table} WHERE {' OR '.join(tests)} LIMIT 1" for table, tests in faults.items()}
