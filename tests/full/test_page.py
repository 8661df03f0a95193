"""The page at /, in Chromium."""

import contextlib
import json
import shutil

import contract
import pytest
from harness import INFERRING, ROOT, TINY_MODELS, Server, run
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
MARKUP = "<img src=x onerror=alert(1)>"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def server():
    graphs = ["--graph", "films", "--graph", ROOT / "examples/shop", *INFERRING]
    with Server(*graphs, "--threads", 1) as server:
        yield server.wait_until_ready()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, server):
    """visit(view) opens the page, which must raise nothing, break no policy and fetch from no
    other place."""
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


def ask(page, question, graph=None):
    expect(page.locator("#ask-result .verdict")).to_be_visible()
    if graph:
        page.get_by_label("Graph").select_option(label=graph)
    page.locator("#ask-question").fill(question)
    page.locator("#ask-question").press("Enter")
    expect(page.locator("#ask-result .passage")).to_contain_text(question.split()[0])
    expect(page.locator("#ask-result")).not_to_have_attribute("aria-busy", "true")
    return page.locator("#ask-result .verdict")


def paste(page, text):
    page.get_by_text("Paste a whole exam question").click()
    page.locator("#exam").fill(text)
    page.get_by_role("button", name="Split and answer").click()


def test_ask_opens_on_a_worked_example(visit):
    page = visit("")
    expect(page.locator(".answers")).to_contain_text("The Terminator")
    expect(page.locator("mark")).to_have_text(["38th Governor of California", "Linda Hamilton"])
    expect(page.locator(".order")).to_have_text(["1", "2", "3", "4"])
    first = page.locator(".step").first
    expect(first).to_contain_text("risk")
    first.get_by_text("Evidence").click()
    expect(first.get_by_role("cell", name="position held")).to_be_visible()
    page.get_by_text("The same in SPARQL").click()
    expect(page.get_by_role("group", name="SPARQL", exact=True)).to_contain_text("SELECT")


def test_the_copied_command_gives_the_same_answer(visit):
    page = visit("ask")
    ask(page, "Who directed 'The Terminator'? $(exit 1)")
    page.get_by_role("button", name="Copy as curl").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    reply = json.loads(run("sh", "-c", page.evaluate("navigator.clipboard.readText()")))
    shown = json.loads(page.locator("[aria-label=JSON]").text_content())
    assert reply | {"timing_ms": 0} == shown | {"timing_ms": 0}


def test_no_answer_says_why_and_an_ambiguous_name_offers_its_meanings(visit):
    page = visit("ask")
    expect(ask(page, "Who directed Zorblax Returns?")).to_contain_text("No answer")
    expect(page.locator(".verdict p").nth(1)).to_contain_text("Zorblax")
    verdict = ask(page, "Who was the Governor of California?")
    verdict.get_by_role("button", name="33rd").click()
    expect(page.locator(".answers")).to_have_text("Ronald Reagan")


def test_groups_are_a_table(visit):
    verdict = ask(visit("ask"), "How many products are there in each category?", "shop")
    expect(verdict.get_by_role("columnheader")).to_have_count(2)
    assert verdict.get_by_role("row").count() > 3


def test_inferred_facts_stand_apart_and_other_readings_are_a_click_away(visit):
    page = visit("ask")
    ask(page, "Who lives in Oslo?", "town")
    expect(page.locator(".guesses")).to_have_count(0)
    page.get_by_label("Infer missing facts").check()
    verdict = ask(page, "Where does Ada Lund live?")
    expect(verdict.locator(".guesses li").first).to_contain_text("Lisboninferred, score")
    expect(page.locator(".step .guesses")).to_contain_text("inferred fact")
    page.locator("[aria-pressed=false]").first.click()
    expect(verdict).to_contain_text("by another reading")


def test_pasted_triples_stay_text(visit):
    page = visit("ask")
    ask(page, "Who works in Sales?", "Paste your own triples…")
    page.locator("#triples").fill(f"{MARKUP}, works in, Sales\nLin, works in, Research")
    verdict = ask(page, "🐙🐙 Who works in Sales?")
    expect(verdict.locator("mark")).to_have_text("Sales")
    expect(verdict.locator(".answers")).to_have_text(MARKUP)
    page.locator("#triples").fill("Lin, works in, Research\nAda")
    expect(page.locator("#holdings")).to_contain_text("Line 2 is not")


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
    expect(page.get_by_role("alert")).to_contain_text("the text has no options")


def test_the_reference_is_the_contract(visit):
    page = visit("api")
    expect(page.locator("summary code")).to_have_text(list(contract.DOCUMENT["paths"]))
    route = page.locator("details", has=page.locator("summary", has_text="/v1/analyze"))
    route.locator("summary").click()
    route.get_by_role("button", name="Send").click()
    expect(route.get_by_label("Reply", exact=True)).to_contain_text('"expression"')


@pytest.mark.parametrize("view", ["ask", "argument", "api"])
def test_it_fits_a_phone_in_the_dark(visit, view):
    page = visit(view, viewport={"width": 340, "height": 700}, color_scheme="dark")
    expect(page.locator(f"#{view}-view section.card").first).to_be_visible()
    page.evaluate("document.querySelectorAll('details').forEach((it) => { it.open = true; })")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    expect(page.locator("body")).to_have_css("background-color", "rgb(16, 19, 26)")


def test_it_asks_for_a_key_and_keeps_it_out_of_commands(visit, start_server):
    server = start_server(*TINY_MODELS, env={"ERGO_API_KEY": "open-sesame"})
    page = visit("ask", server.port)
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
    assert not strays


def test_the_policy_refuses_markup_from_scripts(browser, server):
    with contextlib.closing(browser.new_page()) as page:
        policy = page.goto(f"http://127.0.0.1:{server.port}/").headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        with pytest.raises(Exception, match="TrustedHTML"):
            page.evaluate("document.body.innerHTML = '<b>bold</b>'")
