"""Short ways to write a plan, and the small tables that the tests of plans ask about."""

TABLES = {
    "people.csv": """person_id,name,town,boss_id
1,Ada,Oslo,
2,Bo,Oslo,1
3,Cy,Leeds,2
4,Di,,2
""",
    "orders.csv": """order_id,person_id,placed,freight
1,1,2024-01-10 09:30:00,0.10
2,1,2024-02-20 18:00:00,0.20
3,2,2024-02-21 07:15:00,5
4,3,2024-04-01 12:00:00,
""",
    "lines.csv": """line_id,order_id,item,qty,price
1,1,Nail,3,0.10
2,1,Glue,1,2.50
3,2,Nail,3,0.10
4,3,Nail,10,0.10
5,3,Saw,1,12
6,3,Glue,2,2.50
""",
}


def write_tables(folder):
    folder.mkdir()
    for name, text in TABLES.items():
        (folder / name).write_text(text)
    return folder


def plan(*steps):
    return {"version": 1, "steps": list(steps)}


def step(op, **members):
    return {"op": op} | {name.rstrip("_"): value for name, value in members.items()}


def scan(table):
    return step("scan", class_=table)


def path(*hops):
    return {"path": list(hops)}


def back(relation):
    return {"relation": relation, "inverse": True}


def call(function, *args, **members):
    return {"function": function, "args": list(args), **members}


def named(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


def key(value, **members):
    return [{"value": value, **members}]
