"""Tables whose own words say little, and a manifest that teaches some."""

from graph_support import write

TABLES = {
    "sales.csv": """\
sale_id,region,product_id,buyer_id,qty,unit_eur,cost_eur,st,sold_on,due_on,turnover_tax
1,North,1,1,12,10,90,S,2023-03-06,2023-03-10,1
2,North,2,1,1,40,10,R,2024-02-12,2024-02-10,2
3,South,1,2,2,25,45,S,2024-04-09,2024-04-09,3
4,South,3,2,20,5,20,S,2024-12-20,2024-12-01,4
5,North,3,3,5,12,30,R,2024-05-14,,5
6,West,2,3,10,30,297,,2023-12-01,2023-12-24,6
""",
    "products.csv": """product_id,name,category,list_price,grade
1,Ridge Tent,Camping,11,A
2,Drift Kayak,Paddling,42,R
3,Glow Lantern,Camping,6,A
4,Summit Stove,Cooking,9,B
""",
    "buyers.csv": """buyer_id,name,country
1,Maren Okafor,Norway
2,Irene Walsh,Sweden
3,Omar Haddad,Spain
""",
}

DEFINE = {
    "sales.turnover": "qty * unit_eur",
    "sales.profit": "turnover - cost_eur",
    "sales.margin": "100 * sum(profit) / sum(turnover)",
    "sales.takings": "sum(turnover) FILTER (WHERE st = 'S')",
    "sales.bulk": "qty >= 10 AND unit_eur < 20",
    "sales.is_late": "sold_on > due_on",
    "sales.size": "CASE WHEN qty >= 10 THEN 'large' WHEN qty >= 3 THEN 'medium' ELSE 'small' END",
    "sales.sticker": "products.list_price",
    "buyers.nordic": "country IN ('Norway', 'Sweden')",
    "buyers.spend": "sum(sales.turnover)",
}

ALIASES = {"sales.st=R": ["refunded"], "sales.cost_eur": ["outlay"], "sales.profit": "earnings"}


def taught(folder, **members):
    manifest = {"files": list(TABLES), "define": DEFINE, "aliases": ALIASES} | members
    return write(folder, TABLES | {"graph.json": manifest})
