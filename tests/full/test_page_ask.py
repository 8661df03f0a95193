"""The page's Ask view, in Chromium.

Where a test is about how an answer is shown, its question is swapped for a plan on the way to the
server, so that it does not hang on how the policy reads it.
"""

import csv
import io
import json

import pytest
from harness import CHOICE, INFERRING, ROOT, Server, run
from playwright.sync_api import expect

ASK = "**/v1/complex-question"
MARKUP = "<img src=x onerror=alert(1)>"
SHOP = sorted((ROOT / "examples/shop").iterdir())
VISITS = """day,town,kind,fee
2024-11-04,Oslo,walk,30
2024-11-05,Oslo,swim,12.5
2024-12-03,Bergen,walk,20
2025-02-03,Oslo,walk,100
2025-02-04,Bergen,swim,
"""


@pytest.fixture(scope="module")
def server():
    with Server("--model", CHOICE, "--graph", "films", *INFERRING, "--threads", 1) as server:
        yield server.wait_until_ready()


@pytest.fixture
def page(visit):
    return settled(visit("ask"))


def settled(page):
    expect(page.locator("#data-fault .working")).to_have_count(0)
    expect(page.locator("#suggestions")).to_have_attribute("data-state", "done")
    expect(page.locator("[aria-busy], .working")).to_have_count(0)
    return page


def drop(page, files):
    script = """(files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of Object.entries(files))
        dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(script, files)
    return settled(page)


def ask(page, question, /, **swapped):
    """The answer's card. `swapped` are fields to change in the request."""

    def swap(route):
        route.continue_(post_data=json.dumps(route.request.post_data_json | swapped))

    if swapped:
        page.route(ASK, swap, times=1)
    page.locator("#ask-question").fill(question)
    page.keyboard.press("Enter")
    return settled(page).locator("#ask-result .answer")


def run_steps(page, table, *steps):
    plan = {"version": 1, "steps": [{"op": "scan", "class": table}, *steps]}
    return ask(page, "A plan", plan=plan, question=None, after=None)


def column(name, function=None):
    path = {"path": [name]}
    return {"value": {"function": function, "args": [path]} if function else path}


def fees_by(*keys):
    return {"op": "aggregate", "keys": keys, "measures": [column("visits.fee", "sum")]}


def drawn(card):
    """The chart's kind, its labels, and each series' values under its name."""
    script = """(canvas) => {
      const { labels, datasets } = Chart.getChart(canvas).data;
      const series = Object.fromEntries(datasets.map((it) => [it.label, it.data]));
      return [canvas.dataset.kind, labels, series];
    }"""
    return tuple(card.locator("canvas").evaluate(script))


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).first.click()
    return download.value.path().read_bytes()


def test_it_opens_on_a_worked_example_whose_steps_are_a_click_away(page):
    expect(page.locator(".big dd")).to_have_text(["The Terminator", "1984"])
    expect(page.locator("mark")).to_have_text(["38th Governor of California", "Linda Hamilton"])
    expect(page.locator(".reading")).to_contain_text("Linda Hamilton")
    page.get_by_role("button", name="Steps and evidence").click()
    expect(page.locator(".order")).to_have_text(["1", "2", "3", "4"])
    page.locator(".step").first.get_by_text("Evidence").click()
    expect(page.get_by_role("cell", name="position held").first).to_be_visible()
    page.get_by_role("button", name="SPARQL").click()
    expect(page.get_by_role("group", name="SPARQL")).to_contain_text("SELECT")

    card = ask(page, "Who directed 'The Terminator'? $(exit 1)")
    card.get_by_role("button", name="JSON").click()
    card.get_by_role("button", name="Copy as curl").click()
    expect(card.get_by_role("button", name="Copied")).to_be_visible()
    reply = json.loads(run("sh", "-c", page.evaluate("navigator.clipboard.readText()")))
    shown = json.loads(card.get_by_role("group", name="JSON").text_content())
    assert reply | {"timing_ms": 0} == shown | {"timing_ms": 0}


def test_silence_says_why_and_offers_meanings_and_readings(page):
    card = ask(page, "Who directed Zorblax Returns?")
    expect(card.locator(".silence")).to_have_text("No answer")
    expect(card.locator(".detail")).to_contain_text("Zorblax")
    ask(page, "Who was the Governor of California?").get_by_role("button", name="33rd").click()
    expect(card.locator("dd")).to_have_text("Ronald Reagan")

    ask(page, "Who directed The Terminator?", min_confidence=1)
    expect(card.locator(".answers")).to_have_count(0)
    with page.expect_request(ASK) as sent:
        card.get_by_role("group", name="Readings").get_by_role("button").first.press("Enter")
    assert "plan" in sent.value.post_data_json and "question" not in sent.value.post_data_json
    expect(card.locator("dd")).to_have_text("James Cameron")
    expect(card.locator("h2")).to_be_focused()


def test_a_question_is_sent_with_the_last_answers_plan_until_a_fresh_start(page):
    def exchange(question):
        with page.expect_response(ASK) as reply:
            ask(page, question)
        return reply.value.request.post_data_json.get("after"), reply.value.json().get("plan")

    _, plan = exchange("Who directed The Terminator?")
    assert plan and exchange("Who directed Zorblax Returns?")[0] == plan
    assert exchange("Who directed Alien?")[0] == plan
    expect(page.locator("#earlier > details")).to_have_count(3)
    page.get_by_role("button", name="Start afresh").click()
    expect(page.locator(".answer")).to_have_count(0)
    assert exchange("Who directed Jaws?")[0] is None


def test_inferred_facts_stand_apart(page):
    page.get_by_label("Ask about").select_option("town")
    settled(page).get_by_label("Infer missing facts").check()
    card = ask(page, "Where does Ada Lund live?")
    expect(card.locator(".guesses li").first).to_contain_text("Lisboninferred, score")
    assert b'"inferred"\r\n"Lisbon",true' in downloaded(page, "Download CSV")


def test_a_dropped_folder_shows_its_tables_and_questions_that_work(page):
    mouse = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(SHOP[0].parent)], "dragOperationsMask": 1}
    for kind in "dragEnter", "dragOver", "drop":
        mouse.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 400, "data": data})
    expect(page.locator(".files li:not(.rest)")).to_have_count(len(SHOP))
    orders = settled(page).locator(".schema", has_text="orders 10 rows")
    expect(orders.locator("small")).to_have_text(
        ["10 rows", "key · number", "→ customers", "→ products", "number", "date"]
    )
    expect(page.locator("#ask-result canvas")).to_be_visible()
    offered = page.locator("#suggestions button").all()
    assert len(offered) >= 3
    for suggestion in offered:
        suggestion.click()
        expect(settled(page).locator("#ask-result .answers")).to_be_visible()
    page.get_by_role("button", name="Remove all").click()
    expect(page.locator("#ask-result .answers")).to_contain_text("The Terminator")


def test_a_suggestion_that_is_misread_is_not_offered(page):
    def misread(route):
        body = route.request.post_data_json
        if " by " in body.get("question", ""):
            body["question"] = "How many visits are there?"
        route.continue_(post_data=json.dumps(body))

    page.route(ASK, misread)
    offered = drop(page, {"visits.csv": VISITS}).locator("#suggestions").inner_text()
    assert offered and " by " not in offered


def test_warnings_are_shown_and_a_bad_file_changes_nothing(page):
    sizes = "name,size\n" + "".join(f"Box {i},{i}\n" for i in range(20)) + "Bag,big\n"
    drop(page, {"sizes.csv": sizes, "notes.docx": "x"})
    expect(page.locator("#holdings .warnings")).to_contain_text("sizes.csv")
    expect(page.locator(".files li", has_text="notes.docx")).to_contain_text("not read")
    drop(page, {"broken.csv": 'a,b\n1,"2\n'})
    expect(page.get_by_role("alert")).to_contain_text("broken.csv:2")
    expect(page.locator(".files")).not_to_contain_text("broken")
    page.locator("#picker").set_input_files(ROOT / "tests/fixtures/graphs/harvest.xlsx")
    expect(page.locator(".files")).to_contain_text("harvest.xlsx")
    expect(page.locator(".unread")).to_have_count(1)


def test_each_answer_gets_the_chart_that_suits_it(page):
    drop(page, {"visits.csv": VISITS})
    month, town = column("visits.day", "month"), column("visits.town")
    months = ["2024-11", "2024-12", "2025-01", "2025-02"]
    by_town = {"Oslo": [42.5, None, None, 100], "Bergen": [None, 20, None, None]}
    by_kind = {"walk": [130, 20], "swim": [12.5, None]}
    for keys, kind, labels, series in [
        ([town], "bars", ["Oslo", "Bergen"], [142.5, 20]),
        ([month], "line", months, [42.5, 20, None, 100]),
        ([column("visits.day", "year")], "line", ["2024", "2025"], [62.5, 100]),
        ([column("visits.day", "weekday")], "columns", ["Monday", "Tuesday"], [130, 32.5]),
        ([town, month], "line", months, by_town),
        ([town, column("visits.kind")], "bars", ["Oslo", "Bergen"], by_kind),
    ]:
        series = series if isinstance(series, dict) else {"total fee": series}
        assert drawn(run_steps(page, "visits", fees_by(*keys))) == (kind, labels, series)
    _, weeks, _ = drawn(run_steps(page, "visits", fees_by(column("visits.day", "week"))))
    assert (len(weeks), weeks[7:9], weeks[-1]) == (14, ["2024-W52", "2025-W01"], "2025-W06")

    share = {"op": "share", "name": "share", "value": {"column": "total fee"}}
    card = run_steps(page, "visits", fees_by(town), share)
    assert list(drawn(card)[2]) == ["share"]
    card.get_by_role("group", name="What to draw").get_by_text("total fee").click()
    assert list(drawn(settled(page).locator("#ask-result"))[2]) == ["total fee"]
    expect(run_steps(page, "visits", fees_by()).locator(".big dd")).to_have_text("162.5")
    card.get_by_role("button", name="SQL").click()
    expect(card.get_by_role("group", name="SQL")).to_contain_text("SELECT")


def test_a_sort_and_a_download_have_every_row_even_after_the_server_forgets(page):
    count, most = 11_500, 2**63 - 1
    rows = [[f"Box {i}", str(most if i == 9999 else i * 7 % count)] for i in range(count)]
    drop(page, {"boxes.csv": "name,size\n" + "".join(f"{a},{b}\n" for a, b in rows)})
    card = run_steps(page, "boxes", {"op": "sort", "by": [column("boxes.size") | {"name": "size"}]})
    expect(card.locator(".chart")).to_contain_text("shows 25 of the 11,500 rows")
    expect(card.locator("tbody tr")).to_have_count(100)

    def forget(route):
        route.continue_(post_data=json.dumps(route.request.post_data_json | {"graph": "files-0"}))

    page.route(ASK, forget, times=1)
    card.get_by_role("columnheader", name="size").get_by_role("button").press("Enter")
    expect(card.locator("td").nth(1)).to_have_text(str(most))
    expect(card.get_by_role("columnheader", name="size")).to_have_attribute(
        "aria-sort", "descending"
    )
    saved = list(csv.reader(io.StringIO(downloaded(page, "Download CSV").decode("utf-8-sig"))))
    assert saved == [["box", "size"], *sorted(rows, key=lambda row: int(row[1]))]


def test_users_text_stays_text_in_the_page_and_in_a_spreadsheet(page):
    names = ["=1+1", "@SUM(A1)", "+x", "-x", "\uff1dA1", 'Zoë, "Z"', MARKUP]
    table = io.StringIO()
    csv.writer(table).writerows([["name", MARKUP], *([it, -i - 1] for i, it in enumerate(names))])
    drop(page, {"people.csv": table.getvalue(), f"{MARKUP}.csv": "a\nb\n"})
    amount = column(f"people.{MARKUP}") | {"name": "=amount", "descending": True}
    card = run_steps(page, "people", {"op": "sort", "by": [amount]})
    expect(card.locator("td:first-child")).to_have_text(names)
    saved = list(csv.reader(io.StringIO(downloaded(page, "Download CSV").decode("utf-8-sig"))))
    assert saved[0][1] == "'=amount"
    assert saved[1:] == [["'" * (i < 5) + it, str(-i - 1)] for i, it in enumerate(names)]
    for name in "Keep as an example", "Steps and evidence", "SQL":
        card.get_by_role("button", name=name, exact=True).click()
        expect(card.locator(".drawer")).to_contain_text("img src")
        expect(page.locator("main img")).to_have_count(0)


def test_pasted_cells_or_triples_are_a_file(page):
    for text, question in [
        ("name\tteam\nLin\tSales\nAda\tResearch", "Who is in Sales?"),
        ("Lin, works in, Sales\nAda, works in, Research", "🐙🐙 Who works in Sales?"),
    ]:
        page.get_by_text("Or paste cells").click()
        page.locator("#pasted").fill(text)
        page.get_by_role("button", name="Read them").click()
        card = ask(settled(page), question, min_confidence=0)
        expect(card.locator("mark")).to_have_text("Sales")
        expect(card.locator("dd")).to_have_text("Lin")


def test_terms_and_examples_go_into_a_manifest_that_can_be_dropped_again(page):
    drop(page, {"visits.csv": VISITS}).get_by_text("Define a term").click()
    page.get_by_label("Term", exact=True).fill("levy")
    page.get_by_label("Means").fill("fea * 2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("fee")
    page.get_by_label("Means").clear()
    page.locator(".columns").get_by_role("button", name="fee").click()
    page.keyboard.type(" * 2\n")
    expect(page.locator(".terms span")).to_have_text(["levyfee * 2"])
    expect(settled(page).locator("#suggestions")).to_contain_text("levy")
    total = {"op": "aggregate", "measures": [column("visits.levy", "sum")]}
    card = run_steps(page, "visits", total)
    card.get_by_role("button", name="Keep as an example").click()
    card.get_by_label("The question").fill("How is the club doing?")
    lines = json.loads("{" + card.get_by_role("group", name="lines").text_content() + "}")
    card.get_by_role("button", name="Add to graph.json").click()
    expect(page.locator(".terms li")).to_have_count(2)

    manifest = downloaded(page, "Save graph.json").decode()
    assert json.loads(manifest) == {"files": ["."], "define": {"visits.levy": "fee * 2"}} | lines
    page.reload()
    drop(settled(page), {"visits.csv": VISITS, "graph.json": manifest})
    expect(ask(page, "How is the club doing?").locator("dd")).to_have_text("325")


def test_it_works_by_keyboard_on_a_phone_in_the_dark(visit):
    page = settled(visit("ask", viewport={"width": 340, "height": 700}, color_scheme="dark"))
    with page.expect_file_chooser() as chooser:
        page.get_by_role("link", name="API").focus()
        page.keyboard.press("Tab")
        expect(page.get_by_role("button", name="Choose files")).to_be_focused()
        page.keyboard.press("Enter")
    chooser.value.set_files(SHOP)
    expect(page.locator(".files")).to_be_visible()
    ask(settled(page), "Which products are in Camping?")
    page.locator("#ask-question").focus()
    reached = []
    for _ in range(25):
        page.keyboard.press("Tab")
        reached.append(page.evaluate("document.activeElement.textContent"))
        if reached[-1] == "Steps and evidence":
            page.keyboard.press("Enter")
    assert {"Ask", "Start afresh", "Download CSV", "SQL"} <= set(reached)
    expect(page.locator(".step").first).to_be_visible()
    page.evaluate("document.querySelectorAll('details').forEach((it) => { it.open = true; })")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
