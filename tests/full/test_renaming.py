"""Other headings for a training question's columns."""

import random

from ergo_train.policy.examples import Example
from ergo_train.policy.graph import Graph
from ergo_train.policy.renaming import renamed


def renames(folder, header, question):
    rows = (",".join([str(row)] * len(header.split(","))) for row in (3, 5, 5))
    (folder / "stock.csv").write_text("\n".join([header, *rows]))
    example = Example(Graph(folder), question, None)
    return [renamed(example, random.Random(seed)).renames for seed in range(200)]


def headings(folder, header, question):
    return {text for each in renames(folder, header, question) for text in each.values()}


def test_a_heading_is_shortened_reworded_or_extended(tmp_path):
    drawn = headings(tmp_path, "quantity,price,weight", "total quantity")
    assert {"qty", "units", "cost", "price usd", "wt", "stock quantity"} <= drawn


def test_a_heading_never_comes_to_mean_another_column(tmp_path):
    drawn = renames(tmp_path, "price,cost,department,deposit,vendor,seller", "average price")
    assert all(len({*each.values()}) == len(each) for each in drawn)
    texts = {text for each in drawn for text in each.values()}
    assert "dprtmnt" in texts and not {"cost", "expense", "dept", "supplier", "vendor"} & texts


def test_a_heading_takes_no_word_or_unit_from_the_question(tmp_path):
    drawn = headings(tmp_path, "price,weight", "average cost where the weight is over 2 pounds")
    assert "mass" in drawn and not {"cost", "weight kg"} & drawn
