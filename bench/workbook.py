"""Time and memory to load a workbook, beside the CSV file of the same cells.

The table has ten columns: ids, names, categories, amounts and dates. The workbook is written as
Excel writes one, with shared strings. Each figure is the least of the rounds.
"""

import argparse
import datetime
import os
import random
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path

HEADER = ["id", "customer", "city", "product", "status", "qty", "price", "discount", "tax", "date"]
MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
EPOCH = datetime.date(1899, 12, 30)

Cell = str | int | float | datetime.date


def rows(count: int) -> Iterator[list[Cell]]:
    pick = random.Random(0).randrange
    yield list(HEADER)
    for i in range(count):
        texts = [f"Buyer {pick(count // 10)}", f"Town {pick(500)}", f"Item {pick(2000)}"]
        amounts = [1 + pick(20), pick(100000) / 100, pick(30) / 100, pick(5000) / 100]
        day = EPOCH + datetime.timedelta(44000 + pick(1500))
        yield [i + 1, *texts, ("open", "paid", "sent")[pick(3)], *amounts, day]


def references(**parts: str) -> str:
    each = '<Relationship Id="{0}" Type="' + TYPES + '/{0}" Target="{1}"/>'
    return f"<Relationships>{''.join(each.format(*part) for part in parts.items())}</Relationships>"


def write_workbook(path: Path, count: int) -> None:
    strings: dict[str, int] = {}

    def cell(place: str, value: Cell) -> str:
        if isinstance(value, str):
            return f'<c r="{place}" t="s"><v>{strings.setdefault(value, len(strings))}</v></c>'
        if isinstance(value, datetime.date):
            return f'<c r="{place}" s="1"><v>{(value - EPOCH).days}</v></c>'
        return f'<c r="{place}"><v>{value:.17g}</v></c>'

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        with book.open("xl/sheet1.xml", "w") as sheet:
            sheet.write(f"<worksheet {MAIN}><sheetData>".encode())
            for line, row in enumerate(rows(count), 1):
                cells = "".join(cell(f"{chr(65 + c)}{line}", value) for c, value in enumerate(row))
                sheet.write(f'<row r="{line}" spans="1:10">{cells}</row>'.encode())
            sheet.write(b"</sheetData></worksheet>")
        items = "".join(f"<si><t>{text}</t></si>" for text in strings)
        tab = f'<sheet name="orders" sheetId="1" xmlns:r="{TYPES}" r:id="worksheet"/>'
        formats = '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
        parts = {"worksheet": "sheet1.xml", "styles": "styles.xml", "sharedStrings": "strings.xml"}
        book.writestr("xl/strings.xml", f"<sst {MAIN}>{items}</sst>")
        book.writestr("xl/styles.xml", f"<styleSheet {MAIN}>{formats}</styleSheet>")
        book.writestr("xl/workbook.xml", f"<workbook {MAIN}><sheets>{tab}</sheets></workbook>")
        book.writestr("xl/_rels/workbook.xml.rels", references(**parts))
        book.writestr("_rels/.rels", references(officeDocument="xl/workbook.xml"))


def load(ergo: str, path: Path) -> tuple[float, float, str]:
    """CPU seconds, peak megabytes, and the graph's sizes and version."""
    with subprocess.Popen([ergo, "graph", "info", path], stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout
        printed = run.stdout.read()
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        raise SystemExit(f"{path} did not load")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, printed.splitlines()[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the files, which are kept")
    parser.add_argument("--millions", type=int, nargs="+", default=[1, 10], help="of cells")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--ergo", default="build/ergo")
    args = parser.parse_args()
    for millions in args.millions:
        table = args.folder / str(millions) / "orders.csv"
        book, count = table.with_suffix(".xlsx"), millions * 100_000
        if not book.exists():
            table.parent.mkdir(parents=True, exist_ok=True)
            with table.open("w") as file:
                file.writelines(",".join(map(str, row)) + "\n" for row in rows(count))
            write_workbook(book, count)
        plain, packed = (min(load(args.ergo, p) for _ in range(args.rounds)) for p in (table, book))
        print(
            f"{millions} million cells: CSV {plain[0]:.2f} s, {plain[1]:.0f} MB; workbook "
            f"{packed[0]:.2f} s, {packed[1]:.0f} MB; {packed[0] / plain[0]:.1f} times; "
            f"{'the same graph' if plain[2] == packed[2] else 'ANOTHER GRAPH'}"
        )


if __name__ == "__main__":
    main()
