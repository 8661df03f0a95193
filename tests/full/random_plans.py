"""Random plans over any graph, grown a step at a time from the columns that ergo says they have."""

from collections import defaultdict

from ergo_train.errors import UserError
from ergo_train.plans.running import run
from random_data import DAYS, DECIMALS, DURATIONS, INSTANTS, NAMES, NUMBERS, PARTS, PERIODS, TIMES

KINDS = ["thing", "number", "date", "string", "boolean", "time", "duration"]
OPERATORS = [
    "follow",
    "filter",
    "union",
    "intersect",
    "subtract",
    "exists",
    "aggregate",
    "project",
    "sort",
    "limit",
    "share",
    "change",
    "running_total",
]
HEADINGS = ["select", 'a "b"', "it's", "größe", "value", "place", "x\ny", "1", "answer", "sort_key"]
CONSTANTS = {
    "number": NUMBERS + DECIMALS,
    "date": [{"date": each} for each in DAYS + PERIODS + INSTANTS],
    "string": [*NAMES, "lots", "Monday"],
    "boolean": [True, False],
    "time": [{"time": each} for each in TIMES],
    "duration": [{"duration": each} for each in DURATIONS],
}
# What each function gives, and the kinds of its arguments.
SIGNATURES = {
    "number": {
        **dict.fromkeys(["+", "-", "*", "/", "percent"], "number number"),
        "absolute": "number",
        "round": "number places",
        **dict.fromkeys(["year", "quarter_of_year", "day_of_month"], "date"),
        "hour": "moment",
        "seconds": "duration",
        **{f"{unit}_between": "moment moment" for unit in ("seconds", "minutes", "hours")},
        **{f"{unit}_between": "date date" for unit in ("days", "months", "years")},
    },
    "date": dict.fromkeys(["quarter", "month", "week", "day"], "date"),
    "string": dict.fromkeys(["weekday", "month_name"], "date"),
}
COMPARISONS = ["=", "!=", "<", "<=", ">", ">=", "between"]
AGGREGATES = ["count", "count_distinct", "sum", "average", "median", "min", "max"]


def call(function, *args, **rest):
    return {"function": function, "args": list(args), **rest}


class Sampler:
    """A column is a (reference, terms) pair: the terms say which hops lead anywhere from it."""

    def __init__(self, graph, rng):
        self.graph, self.rng = graph, rng
        self.edges = defaultdict(lambda: defaultdict(set))
        for index, pairs in graph.pairs.items():
            relation = graph.relations[index]["id"]
            for subject, target in (
                [] if "/www.w3.org/" in relation and "@" not in relation else pairs
            ):
                self.edges[subject][relation, False].add(target)
                self.edges[target][relation, True].add(subject)
        self.by_label = defaultdict(set)
        for index in self.edges:
            self.by_label[graph.terms[index].label].add(index)
        named = (t for t in sorted(self.edges) if graph.terms[t].id)
        self.things = [t for t in named if not graph.terms[t].id.startswith("_:")]
        self.classes = [c["id"] for c in graph.classes if not c["id"].startswith("_:")]

    def kind(self, term):
        return KINDS[self.graph.terms[term].kind]

    def chance(self, share):
        return self.rng.random() < share

    def columns(self, step):
        found, reply = [], self.replies[step - 1]
        for i, heading in enumerate(reply["columns"]):
            labels = {str(row[i]) for row in reply["rows"]}
            terms = {t for label in labels for t in self.by_label[label]}
            terms = {t for t in terms if self.kind(t) == heading["type"]}
            found.append(({"column": heading["name"]} if i else {}, heading["type"], terms))
        return found

    def path(self, columns, kind=None, least=0):
        for _ in range(30):
            start, found, terms = self.rng.choice(columns)
            hops = []
            for _ in range(max(least, self.rng.choice((0, 1, 1, 1, 2, 2, 3)))):
                roles = sorted({role for term in terms for role in self.edges[term]})
                if not roles:
                    break
                role = self.rng.choice(roles)
                terms = {end for term in terms for end in self.edges[term].get(role, ())}
                found = self.kind(self.rng.choice(sorted(terms)))
                hops.append({"relation": role[0], "inverse": role[1], "repeat": self.chance(0.08)})
            if kind in (None, found) and len(hops) >= least:
                return start | {"path": hops}
        return self.constant(kind or "number")

    def constant(self, kind):
        if kind == "thing":
            return {"thing": self.graph.terms[self.rng.choice(self.things)].id}
        return self.rng.choice(CONSTANTS[kind])

    def value(self, columns, kind=None, depth=2):
        rng = self.rng
        if kind == "places":
            return rng.choice((0, 1, 2))
        if depth <= 0 or self.chance(0.55):
            return self.path(columns, kind)
        kind = kind or rng.choice(["number", "number", "date", *KINDS])
        if kind == "boolean":
            return self.test(columns, depth - 1)
        if kind in SIGNATURES and self.chance(0.7):
            name, kinds = rng.choice(sorted(SIGNATURES[kind].items()))
            kinds = kinds.replace("moment", rng.choice(["date", "date", "time"])).split()
            return call(
                name, *(self.operand(columns, k, depth - 1, i) for i, k in enumerate(kinds))
            )
        form, first = rng.random(), self.value(columns, kind, depth - 1)
        second = self.operand(columns, kind if self.chance(0.8) else rng.choice(KINDS), 0, 1)
        if form < 0.25:
            return call("if", self.test(columns, depth - 1), first, rng.choice([second, None]))
        if form < 0.5 or kind in ("thing", "string"):
            return call("otherwise", first, second)
        step = rng.randint(1, len(self.steps))
        if form < 0.8:
            return self.aggregate(columns, kind)
        if len(self.replies[step - 1]["rows"]) == 1:
            return {"step": step}
        return self.aggregate(self.columns(step), kind) | {"over": step}

    def operand(self, columns, kind, depth, place):
        is_constant = place and kind != "places" and self.chance(0.6)
        return self.constant(kind) if is_constant else self.value(columns, kind, depth)

    def aggregate(self, columns, kind="number"):
        name = self.rng.choice(AGGREGATES if kind == "number" else ["min", "max"])
        name = self.rng.choice(AGGREGATES[2:]) if kind == "duration" else name
        args = [self.value(columns, None if name.startswith("count") else kind, 1)]
        where = {"where": self.test(columns, 0)} if self.chance(0.25) else {}
        return call(name, *args[name == "count" and self.chance(0.5) :], **where)

    def test(self, columns, depth=2):
        rng, form = self.rng, self.rng.random()
        if depth > 0 and form < 0.3:
            name = rng.choice(["and", "or", "not"])
            return call(name, *(self.test(columns, depth - 1) for _ in range(1 + (name != "not"))))
        kind = rng.choice(["number", "number", "date", "thing", *KINDS])
        if form < 0.4:
            return call(rng.choice(["present", "missing"]), self.value(columns, None, depth))
        if form < 0.52:
            text = self.value(columns, rng.choice(["thing", "string"]), depth)
            return call(rng.choice(["contains", "starts", "ends"]), text, rng.choice(PARTS))
        if form < 0.66:
            rows = self.rows(kind)
            rows = {"step": rows} if isinstance(rows, int) else rows
            return call("in", self.value(columns, kind, depth), rows)
        name = rng.choice(COMPARISONS[: 2 if kind in ("thing", "boolean") else None])
        near = {"date": ["number", "time"], "thing": ["string"]}.get(kind, [kind])
        other = rng.choice(near) if self.chance(0.2) else kind
        others = (self.operand(columns, other, 0, 1) for _ in range(1 + (name == "between")))
        return call(name, self.value(columns, kind, depth), *others)

    def rows(self, kind="thing"):
        """An earlier step, a class, or a list that may mix a thing with its name."""
        rng = self.rng
        if self.steps and self.chance(0.6):
            return rng.randint(1, len(self.steps))
        if kind == "thing" and self.chance(0.65):
            return {"class": rng.choice(self.classes)}
        things = [self.constant(kind) for _ in range(rng.choice((1, 2, 5)))]
        if kind == "thing" and self.chance(0.5):
            things.append(self.graph.terms[self.graph.term_index[things[0]["thing"]]].label)
        return things

    def specs(self, make, *counts):
        return [{"value": make()} for _ in range(self.rng.choice(counts))]

    def step(self, op, columns):
        rng, chance = self.rng, self.chance

        def named(specs):
            return [
                each | {"name": rng.choice(HEADINGS)} if chance(0.5) else each for each in specs
            ]

        def key():
            return self.value(columns, None, 1)

        def measure():
            one = self.aggregate(columns, rng.choice(["number"] * 5 + ["date", "time", "duration"]))
            combined = call(rng.choice(["/", "-", ">"]), self.aggregate(columns), one)
            return combined if chance(0.15) else one

        if op == "follow":
            less = {"except": self.rows()} if chance(0.2) else {}
            return {"to": self.path(columns, None, 1), "keep": chance(0.3), **less}
        if op == "filter":
            return {"where": self.test(columns)}
        if op in ("union", "intersect", "subtract"):
            return {"other": self.rows(columns[0][1]), "width": rng.choice((1, 1, 2))}
        if op == "aggregate":
            rest = {"for": self.rows()} if chance(0.2) else {"drop_missing": chance(0.3)}
            keys = named(self.specs(key, 0, 1, 1, 1, 2))
            return {"keys": keys, "measures": named(self.specs(measure, 0, 1, 1, 1, 2)), **rest}
        if op == "project":
            made = named(self.specs(lambda: self.value(columns), 1, 2, 3))
            return {"columns": made, "keep": chance(0.5), "distinct": chance(0.3)}
        if op == "list":
            listed = [{"value": call("list", self.path(columns, None, 1)), "name": "listed"}]
            if chance(0.5):
                return {"op": "project", "columns": listed, "keep": True}
            return {"op": "aggregate", "keys": self.specs(key, 0, 1), "measures": listed}
        by = [each | {"descending": chance(0.5)} for each in self.specs(key, 1, 1, 2)]
        per = {"per": self.specs(key, 1)} if chance(0.3) else {}
        if op in ("exists", "sort"):
            return {"by": named(by)} if op == "sort" else {}
        if op == "limit":
            count = rng.choice((1, 1, 2, 3))
            return {"by": named(by), "count": count, "exact_place": chance(0.3), **per}
        window = {"value": self.value(columns, "number", 1), **per}
        if op == "change":
            period = self.value(columns, rng.choice(["number", "date"]), 1)
            return window | {"by": [by[0] | {"value": period}], "percent": chance(0.4)}
        return window | ({"by": by} if op == "running_total" else {})

    def add(self, step):
        """False if ergo refuses it, or it gives too many rows or, mostly, none."""
        try:
            reply = run(self.graph, {"version": 1, "steps": [*self.steps, step]})
        except UserError:
            return False
        if len(reply["rows"]) > 60 or (not reply["rows"] and self.chance(0.9)):
            return False
        self.steps.append(step)
        self.replies.append(reply)
        return True

    def plans(self):
        """Ergo's replies for a plan, after each of its steps."""
        self.steps, self.replies = [], []
        while not self.steps:
            rows = self.rows()
            self.add({"op": "scan"} | (rows if isinstance(rows, dict) else {"things": rows}))
        ops = [self.rng.choice([*OPERATORS, "filter", "aggregate", "project"]) for _ in range(3)]
        for op in ops + ["list"] * self.chance(0.15):
            columns = self.columns(len(self.steps))
            any(self.add({"op": op} | self.step(op, columns)) for _ in range(6))
        return self.replies
