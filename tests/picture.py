"""Make the README's picture: drop an invented bakery's files on the page, define a term, and ask.

Run it with `make picture`.
"""

import csv
import datetime
import math
import random
import shutil
import tempfile
from pathlib import Path

from harness import CHOICE, ROOT, Server
from playwright.sync_api import expect, sync_playwright

QUESTION = "Total revenue by month and town"
READING = "The total revenue for each month of the date and town"
PRODUCTS = [
    ("Sourdough", "Bread", 5.5),
    ("Rye loaf", "Bread", 4.8),
    ("Baguette", "Bread", 2.9),
    ("Croissant", "Pastry", 2.4),
    ("Cinnamon bun", "Pastry", 3.2),
    ("Carrot cake", "Cake", 18),
    ("Lemon tart", "Cake", 14.5),
]
# Each town's orders in a day, over the year from 0 to 1.
TOWNS = {
    "Alderby": lambda time: 20 + 3 * math.cos(2 * math.pi * time),
    "Saltmouth": lambda time: 6 + 26 * math.exp(-(((time - 0.56) / 0.17) ** 2)),
    "Wickfield": lambda time: 2 + 15 * time,
}


def write_bakery(folder):
    """The same files each time. Returns their paths."""
    pick = random.Random(1).randint
    orders = [["order_id", "date", "town", "product_id", "qty"]]
    for day in range(365):
        date = datetime.date(2025, 1, 1) + datetime.timedelta(day)
        for town, rate in TOWNS.items():
            for _ in range(round(rate(day / 365))):
                orders.append([len(orders), date, town, pick(1, len(PRODUCTS)), pick(1, 4)])
    products = [["product_id", "name", "category", "price"]]
    products += [[number, *product] for number, product in enumerate(PRODUCTS, 1)]
    for name, rows in ("orders.csv", orders), ("products.csv", products):
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    return [folder / "orders.csv", folder / "products.csv"]


def main():
    expect.set_options(timeout=60_000)
    with (
        tempfile.TemporaryDirectory() as folder,
        Server("--model", CHOICE) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1240, "height": 672})
        page.goto(f"http://127.0.0.1:{server.wait_until_ready().port}/")
        expect(page.locator(".answers")).to_be_visible()
        page.locator("#picker").set_input_files(write_bakery(Path(folder)))
        expect(page.locator(".chart canvas")).to_be_visible()
        page.get_by_text("Define a term").click()
        page.get_by_label("Term", exact=True).fill("revenue")
        page.get_by_label("Means").fill("qty * products.price")
        page.keyboard.press("Enter")
        expect(page.locator(".terms")).to_contain_text("revenue")
        page.get_by_text("Define a term").click()
        page.get_by_label("Question", exact=True).first.fill(QUESTION)
        page.keyboard.press("Enter")
        expect(page.locator("#ask-result h2")).to_have_text(QUESTION)
        for offered in page.get_by_role("button", name=READING).all():  # If ergo is not sure.
            offered.click()
        expect(page.locator("#ask-result .reading")).to_contain_text(READING)
        expect(page.locator("#ask-result canvas")).to_have_attribute("data-kind", "line")
        expect(page.locator("#suggestions")).to_have_attribute("data-state", "done")
        page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
        page.screenshot(path=ROOT / "docs/ask.png")


if __name__ == "__main__":
    main()
