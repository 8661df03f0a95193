"""Questions whose answer turns on which link is taken, and on what is counted once."""

import pytest
from ergo_train.plans.running import run
from ergo_train.plans.schema import Schema
from ergo_train.policy.graph import Graph
from ergo_train.policy.queries.sets import Question
from test_query_teaching import actions, taught

FILES = {
    "clubs.csv": "club_id,name,town,fee,floodlit\n"
    "1,Rovers,Ash,10,yes\n2,Wanderers,Ash,20,no\n3,Albion,Elm,40,no\n4,Thistle,Oak,80,yes\n",
    "games.csv": "game_id,home_id,away_id,crowd,pitch,televised\n"
    "1,1,2,100,grass,yes\n2,1,3,300,sand,no\n3,1,4,200,grass,no\n4,2,1,50,sand,no\n"
    "5,3,4,900,sand,yes\n6,4,2,700,grass,no\n7,2,3,60,mud,no\n",
}
HOME = "JOIN clubs AS h ON games.home_id = h.club_id"
AWAY = "JOIN clubs AS a ON games.away_id = a.club_id"
FEES = f"SELECT sum(h.fee) FROM games {HOME}"


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("league")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    graph = Graph(folder)

    def opener():
        return graph, Schema(graph)

    def answer(question, sql, before=None):
        earlier = before and Question(opener, "", before)
        shown = taught(Question(opener, question, sql, earlier).example)
        rows = run(graph, shown.episode.reading()["plan"])["rows"]
        return actions(shown), sorted(getattr(row[0], "label", row[0]) for row in rows)

    return answer


def test_a_linked_value_counts_once_for_each_row(ask):
    steps, rows = ask("total home fees taken over all games", FEES)
    assert "tally.sum_each" in steps
    assert rows == [3 * 10 + 2 * 20 + 40 + 80]


def test_a_follow_up_still_counts_it_for_each_row(ask):
    steps, rows = ask("only on grass", f"{FEES} WHERE pitch = 'grass'", FEES)
    assert "keep.measure" in steps
    assert rows == [2 * 10 + 80]


@pytest.mark.parametrize(
    ("question", "sql", "action", "count"),
    [
        (
            "Who has Rovers hosted?",
            f"SELECT DISTINCT a.name FROM games {HOME} {AWAY} WHERE h.name = 'Rovers'",
            "is.is",
            3,
        ),
        (
            "Which games were between clubs of different towns?",
            f"SELECT game_id FROM games {HOME} {AWAY} WHERE h.town != a.town",
            "versus.unequal",
            5,
        ),
        (
            "Which clubs have hosted no televised game?",
            "SELECT name FROM clubs WHERE club_id NOT IN "
            "(SELECT home_id FROM games WHERE televised = 'yes')",
            "flag.none",
            2,
        ),
        (
            "Which pitches draw a bigger crowd than the overall average?",
            "SELECT pitch FROM games GROUP BY 1 HAVING avg(crowd) > (SELECT avg(crowd) FROM games)",
            "having.above_average",
            2,
        ),
        (
            "Which pitches had a lower total crowd than sand?",
            "SELECT pitch FROM games GROUP BY 1 "
            "HAVING sum(crowd) < (SELECT sum(crowd) FROM games WHERE pitch = 'sand')",
            "having.below_named",
            2,
        ),
    ],
)
def test_a_question_is_taught_with_its_rows(ask, question, sql, action, count):
    steps, rows = ask(question, sql)
    assert action in steps.split()
    assert len(rows) == count
