"""A PostgreSQL cluster of the tests' own, in a temporary folder and on a free loopback port."""

import ctypes
import json
import os
import shutil
import socket
import sqlite3
import tempfile
from pathlib import Path
from urllib.parse import quote

from harness import run, run_ergo

PASSWORD = "s3cr3t/p@ss"
READER = f"reader:{quote(PASSWORD, safe='')}"
SETTINGS = "fsync=off listen_addresses=127.0.0.1 unix_socket_directories= timezone=UTC jit=off"
TYPES = {"number": "numeric", "string": "text", "duration": "interval"}

libpq = ctypes.CDLL("libpq.so.5")
libpq.PQconnectdb.restype = libpq.PQexec.restype = ctypes.c_void_p
libpq.PQgetvalue.restype = libpq.PQerrorMessage.restype = ctypes.c_char_p
READERS = {16: lambda text: text == "t"} | dict.fromkeys((20, 21, 23, 700, 701, 1700), float)


def name(text):
    return '"' + text.replace('"', '""') + '"'


class Session:
    def __init__(self, uri):
        self.handle = ctypes.c_void_p(libpq.PQconnectdb(uri.encode()))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        libpq.PQfinish(self.handle)

    def __call__(self, sql):
        """The last statement's rows."""
        result = ctypes.c_void_p(libpq.PQexec(self.handle, sql.encode()))
        assert libpq.PQresultStatus(result) in (1, 2), (libpq.PQerrorMessage(self.handle), sql)
        readers = [
            READERS.get(libpq.PQftype(result, c), str) for c in range(libpq.PQnfields(result))
        ]
        rows = [
            [
                None
                if libpq.PQgetisnull(result, row, c)
                else read(libpq.PQgetvalue(result, row, c).decode())
                for c, read in enumerate(readers)
            ]
            for row in range(libpq.PQntuples(result))
        ]
        libpq.PQclear(result)
        return rows


class Cluster:
    """Its `owner` may do anything. Its `reader` has a password, and may only SELECT."""

    def __init__(self, settings=SETTINGS):
        self.programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
        self.folder = Path(tempfile.mkdtemp(prefix="ergo-postgres-"))
        self.settings, self.data = settings, self.folder / "data"
        # PostgreSQL refuses to run as root.
        self.account = {"user": "postgres", "group": "postgres"} if os.geteuid() == 0 else {}
        if self.account:
            shutil.chown(self.folder, **self.account)
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self.tool("initdb", "--no-sync", "-U", "owner", "-E", "UTF8", "--locale", "C.UTF-8")
        (self.data / "pg_hba.conf").write_text(
            "host all owner 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
        )

    def __enter__(self):
        self.start()
        with self.owner("postgres") as sql:
            sql(f"CREATE ROLE reader LOGIN PASSWORD '{PASSWORD}'")
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def tool(self, program, *args):
        run(self.programs / program, "-D", self.data, *args, cwd=self.folder, **self.account)

    def start(self):
        options = " ".join(f"-c {each}" for each in [*self.settings.split(), f"port={self.port}"])
        self.tool("pg_ctl", "start", "-l", self.folder / "log", "-o", options)

    def stop(self):
        self.tool("pg_ctl", "stop", "-m", "fast")

    def uri(self, database, user=READER):
        return f"postgresql://{user}@127.0.0.1:{self.port}/{database}"

    def owner(self, database):
        return Session(self.uri(database, "owner"))

    def psql(self, database, sql, user="owner"):
        flags = ["-X", "--csv", "-v", "ON_ERROR_STOP=1"]
        return run(self.programs / "psql", *flags, self.uri(database, user), input=sql)

    def create(self, database, sql="", options=""):
        """Returns the reader's URI. It may read all that `sql` makes, in the public schema."""
        with self.owner("postgres") as run_sql:
            run_sql(f"CREATE DATABASE {database} {options}")
        self.psql(database, f"ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO reader;\n{sql}")
        return self.uri(database)

    def copy(self, database, source, options=""):
        """Make a database with the tables of `source`, as ergo reads them, and no constraints."""
        export = self.folder / f"{database}.db"
        assert run_ergo("graph", "export", source, "--sqlite", export).returncode == 0
        tables = json.loads(run_ergo("graph", "info", source, "--json").stdout)["tables"]
        script, stored = [], sqlite3.connect(export)
        for table in tables:
            columns = {each["name"]: each["datatype"] for each in table["columns"]}
            listed = ", ".join(map(name, columns))
            rows = stored.execute(f"SELECT {listed} FROM {name(table['name'])} ORDER BY rowid")
            rows = rows.fetchall()
            types = [
                f"{name(column)} {type_of(kind, [row[i] for row in rows if row[i] is not None])}"
                for i, (column, kind) in enumerate(columns.items())
            ]
            script.append(f"CREATE TABLE {name(table['name'])} ({', '.join(types)});")
            values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
            script.append(f"INSERT INTO {name(table['name'])} VALUES {values};")
        stored.close()
        return self.create(database, "\n".join([*script, "ANALYZE;"]), options)


def type_of(kind, cells):
    if kind == "number" and any(isinstance(cell, str) for cell in cells):
        return "text"
    if kind == "number" and all(isinstance(cell, int) and abs(cell) < 2**31 for cell in cells):
        return "integer"
    if kind == "date":
        return "timestamp" if any("T" in cell for cell in cells) else "date"
    return TYPES.get(kind, kind)


def literal(cell):
    return "NULL" if cell is None else "'" + str(cell).replace("'", "''") + "'"
