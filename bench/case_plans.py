"""The questions of the cases about untidy data, each put as a plan.

For each case: a plan for each of its questions, in their order. The plans are model-written. They
show that the data was read rightly, and say nothing of how well English is read.
"""

from typing import Any

Json = dict[str, Any]
Plan = list[Json]

EX, SCHEMA = "http://example.org/", "https://schema.org/"
SKOS = "http://www.w3.org/2004/02/skos/core#"


def at(*path: str | Json) -> Json:
    return {"path": list(path)}


def back(relation: str) -> Json:
    return {"relation": relation, "inverse": True}


def call(function: str, *args: object) -> Json:
    return {"function": function, "args": list(args)}


def rows(table: str, *tests: Json) -> Plan:
    return [{"op": "scan", "class": table}, *({"op": "filter", "where": test} for test in tests)]


def where(column: str, function: str, value: object) -> Plan:
    """`column` is TABLE.COLUMN."""
    return rows(column.split(".")[0], call(function, at(column), value))


def thing(name: str) -> Plan:
    return [{"op": "scan", "things": [{"thing": name}]}]


def follow(plan: Plan, *path: str | Json) -> Plan:
    return [*plan, {"op": "follow", "to": at(*path)}]


def measure(plan: Plan, function: str = "count", *path: str, key: Json | None = None) -> Plan:
    value = call(function, at(*path)) if path else call(function)
    keys = {"keys": [{"value": key}]} if key else {}
    return [*plan, {"op": "aggregate", "measures": [{"name": "n", "value": value}]} | keys]


def total(column: str, plan: Plan | None = None) -> Plan:
    return measure(plan or rows(column.split(".")[0]), "sum", column)


def best(plan: Plan, value: Json, most: bool = True) -> Plan:
    return [*plan, {"op": "limit", "by": [{"value": value, "descending": most}]}]


def top(column: str, most: bool = True) -> Plan:
    return best(rows(column.split(".")[0]), at(column), most)


def commonest(table: str, key: str) -> Plan:
    return best(measure(rows(table), key=at(key)), N)


def tanks(function: str) -> Plan:
    sums = measure(rows("flows"), "sum", "flows.volume", key=at("flows.tank"))
    return [*sums, {"op": "filter", "where": call(function, N, 0.3)}]


def linked(table: str, link: str, column: str, value: object, function: str = "=") -> Plan:
    return rows(table, call(function, at(link, column), value))


N = {"column": "n"}
PRODUCT, COUNTRY = "sales_by_month.product->sales", "gdp_by_year.Country Name->gdp"
ROOM, BORROWER = "lectures.building+room_number->rooms", "loans.borrower_id->members"
VET, GENRES = "visits.vet_id->vets", "movies_genres->genres"
STREET = (SCHEMA + "address", SCHEMA + "streetAddress")
KETTLE = linked("sales_by_month", PRODUCT, "sales.product", "Kettle")
BORN, DIED = EX + "prop/direct/P19", EX + "prop/direct/P20"

PLANS: dict[str, list[Plan]] = {
    "headerless-text": [measure(rows("birds"))],
    "headerless-three": [rows("birds")],
    "one-column-file": [measure(rows("tags"))],
    "two-row-header": [
        top("schools.Pupils Girls"),
        follow(thing("schools/Brook"), "schools.Staff Teachers"),
    ],
    "merged-cells": [
        total("shops.sales", where("shops.region", "=", "North")),
        measure(where("shops.region", "=", "South")),
    ],
    "subtotal-rows": [
        total("costs.amount"),
        top("costs.amount"),
        total("costs.amount", where("costs.department", "=", "Garden")),
    ],
    "total-row-first": [
        top("orchards.trees"),
        measure(rows("orchards")),
        follow(thing("orchards/Long Acre"), "orchards.trees"),
    ],
    "stacked-tables": [
        total("farm.hectares"),
        top("farm.hectares"),
        top("tractor.hours"),
        where("farm.crop", "=", "Barley"),
    ],
    "split-files": [
        measure(rows("visits")),
        total("visits.fee"),
        measure(where("visits.clinic", "=", "North")),
    ],
    "sub-folders": [measure(rows("orders")), commonest("orders", "orders.store_id->stores")],
    "month-columns": [
        total("sales_by_month.sales", [*KETTLE, where("sales_by_month.month", "=", "February")[1]]),
        follow(
            best(where("sales_by_month.month", "=", "March"), at("sales_by_month.sales")), PRODUCT
        ),
        total(
            "sales_by_month.sales", linked("sales_by_month", PRODUCT, "sales.product", "Toaster")
        ),
    ],
    "period-columns": [
        follow(best(where("gdp_by_year.year", "=", 2021), at("gdp_by_year.gdp")), COUNTRY),
        total("gdp_by_year.gdp", where("gdp_by_year.year", "=", 2019)),
        follow(
            best(follow(thing("gdp/Castia"), back(COUNTRY)), at("gdp_by_year.gdp")),
            "gdp_by_year.year",
        ),
    ],
    "magnitude-cells": [top("apps.downloads"), total("apps.downloads")],
    "unit-cells": [
        top("parcels.weight"),
        where("parcels.weight", ">", 10),
        total("parcels.weight"),
    ],
    "trailing-minus": [
        total("postings.amount"),
        total("postings.amount", where("postings.account", "=", "Freight")),
        measure(where("postings.amount", "<", 0)),
    ],
    "padded-numbers": [
        where("readings.month", ">", 8),
        follow(where("readings.month", "=", 2), "readings.rainfall"),
    ],
    "numeric-looking-text": [
        follow(thing("plugins/1"), "plugins.version"),
        where("plugins.version", "=", "2.1"),
        follow(thing("plugins/3"), "plugins.version"),
    ],
    "big-integers": [
        follow(thing(EX + "a"), EX + "serialNumber"),
        rows(EX + "Meter", call("=", at(EX + "serialNumber"), {"number": "73100000000000012"})),
        follow(thing(EX + "c"), EX + "serialNumber"),
    ],
    "exact-money": [
        total("transactions.amount", where("transactions.fund", "=", fund))
        for fund in ("Roof", "Organ")
    ],
    "float-digits": [
        tanks(">="),
        total("flows.volume", where("flows.tank", "=", "North Tank")),
        tanks(">"),
    ],
    "list-cells": [
        follow(thing("genres/Comedy"), back(GENRES)),
        rows("movies", call("not", call("=", at(GENRES), {"thing": "genres/Drama"}))),
        measure(rows("genres")),
    ],
    "na-text": [
        measure(rows("otters", call("missing", at("otters.river")))),
        measure(rows("otters"), "count_distinct", "otters.river"),
        rows("otters", call("missing", at("otters.weight"))),
    ],
    "value-case": [
        measure(where("tickets.team", "=", "Payments")),
        measure(rows("tickets"), "count_distinct", "tickets.team"),
        commonest("tickets", "tickets.team"),
        total("tickets.hours", where("tickets.team", "=", "Payments")),
    ],
    "text-column-sum": [total("invoices.amount"), top("invoices.amount")],
    "date-serials": [where("staff.hired", function, 2019) for function in "=>"],
    "compact-dates": [
        where("permits.issue_date", "=", 2022),
        measure(where("permits.issue_date", ">", 2022)),
        measure(where("permits.issue_date", "<", 2023)),
        top("permits.issue_date", most=False),
    ],
    "two-digit-years": [
        top("passports.expiry date"),
        *(follow(thing(f"passports/{row}"), "passports.expiry date") for row in (3, 1)),
    ],
    "clock-times": [
        top("bakeries.opening time", most=False),
        where("bakeries.opening time", ">", {"time": "08:00"}),
        where("bakeries.street", "=", "Mill Lane"),
    ],
    "time-of-day": [
        best(rows(EX + "Shift"), at(EX + "start"), most=False),
        measure(thing(EX + "b"), "max", EX + "start")
        + rows(EX + "Shift", call(">", at(EX + "start"), {"step": 2})),
    ],
    "time-zones": [top("webinars.start time", most) for most in (False, True)],
    "durations": [best(rows(EX + "Lease"), at(EX + "duration"), most) for most in (True, False)],
    "composite-key": [
        linked("lectures", ROOM, "rooms.seats", 100, ">"),
        follow(thing("lectures/Poetry"), ROOM, "rooms.seats"),
        where("lectures.building", "=", "Brunel"),
    ],
    "missed-join": [
        measure(linked("loans", BORROWER, "members.name", "Boyd Ellery")),
        follow(where("loans.book", "=", "Low Meadow"), BORROWER),
        where("members.town", "=", "Marl"),
    ],
    "false-link": [
        follow(thing("wrestlers/3"), "wrestlers.weight"),
        where("wrestlers.weight", ">", 215),
        measure(rows("wrestlers")),
    ],
    "duplicate-key-link": [
        commonest("visits", VET),
        total("visits.fee", linked("visits", VET, "vets.name", "Alma Rourke")),
        total("visits.fee"),
    ],
    "blank-node-answer": [
        follow(thing(EX + "b"), *STREET),
        [
            *follow(thing(EX + "a"), *STREET, *map(back, reversed(STREET))),
            {"op": "subtract", "other": [{"thing": EX + "a"}]},
        ],
    ],
    "direct-claim": [
        follow(thing(EX + "entity/Q1"), DIED),
        follow(thing(EX + "entity/Q8"), back(DIED)),
        follow(thing(EX + "entity/Q2"), DIED),
        follow(thing(EX + "entity/Q8"), back(BORN)),
    ],
    "given-name": [
        measure(follow(rows(SCHEMA + "Person", call("=", at(), name)), SCHEMA + "knows"))
        for name in ("Abel Crane", "Carl Eady")
    ],
    "label-language": [
        follow(thing(EX + "c1"), SKOS + "prefLabel@de"),
        follow(thing(EX + "c2"), SKOS + "prefLabel@es"),
    ],
    "owl-restriction": [follow(thing(EX + "C3"), EX + "R1@some")],
}
