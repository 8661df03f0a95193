"""Fixtures for the tests of the web page."""

import contextlib
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("there is no chromium on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser, server):
    """visit(view) opens the page of the module's `server`, which must raise nothing,
    break no policy and fetch from no other place."""
    faults = []

    def open_view(view, port=server.port, **options):
        origin = f"http://127.0.0.1:{port}/"
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options)
        page = stack.enter_context(contextlib.closing(context)).new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda it: "Failed to load" in it.text or faults.append(it.text))
        page.on("request", lambda it: it.url.startswith(origin) or faults.append(it.url))
        page.goto(f"{origin}#{view}")
        return page

    with contextlib.ExitStack() as stack:
        yield open_view
    assert not faults
