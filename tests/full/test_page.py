"""The page at /, in Chromium: the Argument and API views, and what all views share."""

import contextlib

import contract
import pytest
from harness import TINY_MODELS, Server
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def server():
    with Server("--threads", 1) as server:
        yield server.wait_until_ready()


def paste(page, text):
    page.get_by_text("Paste a whole exam question").click()
    page.locator("#exam").fill(text)
    page.get_by_role("button", name="Split and answer").click()


def test_argument_opens_on_a_worked_example(visit):
    page = visit("argument")
    expect(page.locator(".verdict h2")).to_have_text("B. The pump did not fail.")
    expect(page.locator(".formula")).to_have_text("(U1 → U2) ∧ (U3 → U4) ∧ ¬U5")
    expect(page.locator(".influence")).to_have_count(5)
    expect(page.locator(".unit").nth(4)).to_contain_text("negated")
    for heat in page.locator(".heat").all():
        cells = [float(text) for text in heat.locator("td[data-unit]").all_text_contents()]
        assert (min(cells), max(cells)) == (0, 1)
    page.locator(".influence").first.hover()
    for place in ".unit", ".formula span", ".node", ".heat th":
        expect(page.locator(f"{place}.lit").first).to_have_attribute("data-unit", "U1")
    expect(page.locator(".node.lit")).to_have_count(2)


def test_a_proof_is_shown_in_steps_that_point_into_the_passage(visit):
    page = visit("argument")
    steps = page.locator(".proof li")
    expect(steps).to_have_text(
        ["The cellar does not flood. (P2)", "So the pump did not fail. (step 1, P1)"]
    )
    steps.last.hover()
    expect(page.locator(".premise.lit u")).to_have_text("If the pump fails, the cellar floods.")


def test_a_pasted_question_is_split_and_marked_by_code_points(visit):
    page = visit("argument")
    paste(page, f"If the 🐙🐙 waves, we stay. What of {MARKUP}?\n(A) {MARKUP}\n(B) {MARKUP}")
    expect(page.locator(".verdict h2")).to_have_text("A close call between A and B")
    expect(page.get_by_role("textbox", name="Option B")).to_have_value(MARKUP)
    expect(page.locator(".passage").first.locator(".words")).to_have_text(
        ["the 🐙🐙 waves", "we stay"]
    )
    expect(page.locator("main img")).to_have_count(0)


def test_it_works_by_keyboard(visit):
    page = visit("argument")
    page.get_by_role("radio", checked=True).focus()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("heading", name="What option C rests on")).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(page.locator(".premise.lit")).to_have_text("P2The cellar did not flood.")
    page.get_by_text("The passage as logic").focus()
    page.keyboard.press("Tab")
    expect(page.locator(".unit.lit:focus")).to_have_attribute("data-unit", "U1")


def test_waiting_and_errors_are_shown(visit):
    page = visit("argument")
    expect(page.locator(".influence").first).to_be_visible()
    held = []
    page.route("**/v1/split", lambda route: held.append(route))
    paste(page, "No options here.")
    expect(page.locator("#argument-result > .waiting")).to_have_text("Reading the question…")
    held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.unroute("**/v1/split")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("alert")).to_contain_text("The text has no options")


def test_the_reference_is_the_contract(visit):
    page = visit("api")
    expect(page.locator("summary code")).to_have_text(list(contract.DOCUMENT["paths"]))
    route = page.locator("details", has=page.locator("summary", has_text="/v1/analyze"))
    route.locator("summary").click()
    route.get_by_role("button", name="Send").click()
    expect(route.get_by_label("Reply", exact=True)).to_contain_text('"expression"')


@pytest.mark.parametrize("view", ["argument", "api"])
def test_it_fits_a_phone_in_the_dark(visit, view):
    page = visit(view, viewport={"width": 340, "height": 700}, color_scheme="dark")
    expect(page.locator(f"#{view}-view section.card").first).to_be_visible()
    page.evaluate("document.querySelectorAll('details').forEach((it) => { it.open = true; })")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    expect(page.locator("body")).to_have_css("background-color", "rgb(16, 19, 26)")


def test_it_asks_for_a_key_and_keeps_it_out_of_commands(visit, start_server):
    server = start_server(*TINY_MODELS, env={"ERGO_API_KEY": "open-sesame"})
    page = visit("argument", server.port)
    for key, note in ("wrong", "kept in this tab"), ("open-sesame", "not accepted"):
        expect(page.get_by_role("dialog")).to_contain_text(note)
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")
    page.get_by_role("button", name="Copy as curl").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert "Bearer $ERGO_API_KEY" in page.evaluate("navigator.clipboard.readText()")


def test_it_works_under_a_prefix(browser, server):
    origin, strays = f"http://127.0.0.1:{server.port}", []

    def proxy(route):
        if "/tools/ergo/" not in route.request.url:
            strays.append(route.request.url)
        route.fulfill(response=route.fetch(url=route.request.url.replace("/tools/ergo", "")))

    with contextlib.closing(browser.new_page()) as page:
        page.route("**", proxy)
        page.goto(f"{origin}/tools/ergo/")
        expect(page.locator(".answers")).to_contain_text("The Terminator")
        page.unroute_all(behavior="ignoreErrors")  # It is still trying out its suggestions.
    assert not strays


def test_the_policy_refuses_markup_from_scripts(browser, server):
    with contextlib.closing(browser.new_page()) as page:
        policy = page.goto(f"http://127.0.0.1:{server.port}/").headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        with pytest.raises(Exception, match="TrustedHTML"):
            page.evaluate("document.body.innerHTML = '<b>bold</b>'")
