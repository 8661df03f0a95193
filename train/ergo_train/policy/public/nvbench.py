"""The requests of nvBench that still make sense once their talk of charts is taken out."""

import re
from pathlib import Path

from ergo_train.native import Tokenizer
from ergo_train.policy.public.sifting import SiftedQuestion
from ergo_train.policy.queries.sets import Question, public_questions

_CHART = (
    r"(?:(?:a|an|the) )?(?:(?:stacked|grouped|grouping|group) )?"
    r"(?:(?:bar|pie|line|scatter) ?(?:chart|graph|plot)s?|histogram)"
)
_DRAW = (
    r"(?:please )?(?:show|draw|return|give|visualize|plot|display|create|use|make|compare)(?: me)?"
)
_BY = r"(?:in|with|by|using|as)"
# A request ends with its order, which is said of the axes.
ORDER = re.compile(
    r",\s*(?:and )?(?:could you |i want to )?(?:sort|order|rank|list|show|display)\b[^,]*"
    r"\b(?:asc|desc|ascending|descending|high to low|low to high)\b[^,]*$",
    re.IGNORECASE,
)
BIN = re.compile(
    r"[,.?]?(?: and)? bin(?:ning)? (?:the )?([\w ]+?) (?:by|into) (?:the |an? )?"
    r"(year|month|weekday)(?: intervals?)?",
    re.IGNORECASE,
)
CHART_TALK = (
    (rf"^{_DRAW} {_CHART} (?:on|about|for|of|with|to show|showing) (?=what|how|which)", ""),
    (rf"^(?:{_DRAW} )?{_CHART} (?:(?:to|for) )?(?:show|list|find|visualiz|compar)\w* ", "Show "),
    (rf"^{_DRAW} {_CHART} (?:on|about|for|of) ", "Show "),
    (
        rf"[.?,]? (?:and )?{_DRAW}(?: them| it| the results?)?(?: {_BY})? {_CHART}(?= group| bin)",
        ",",
    ),
    (rf"(?<=[.?,\w]) (?:and )?{_DRAW}(?: them| it| the results?)?(?: {_BY})? {_CHART}\W*$", ""),
    (rf",? {_BY} {_CHART}", ""),
)
LEFT_OVER = re.compile(
    r"\b(chart|graph|plot|bars?|pie|line|scatter\w*|histogram|axis|x|y|bin\w*|attribute|"
    r"distribution|proportion|correlation|relationship|comparison|trend|versus|visuali\w+|draw|"
    r"asc\w*|desc|descending|sort\w*|alphabet\w*|order(ed)? (by|of)|count them|"
    r"data about|compare|in different .* of)\b|[_(]",
    re.IGNORECASE,
)
PERIODS = {"Y": "year", "m": "month", "w": "weekday"}


def _plain_sql(sql: str) -> str:
    """In no order, and with months that are each of one year."""
    sql = re.sub(r"(?i) ORDER BY (?!.*\bLIMIT\b).*$", "", sql)
    sql = re.sub(r"STRFTIME\('%([Ymw])', ", lambda found: f"{PERIODS[found[1]]}(", sql)
    return re.sub(r"(?i)COUNT\((?!DISTINCT)[\w.]+\)", "count(*)", sql)


def without_chart(text: str, sql: str) -> tuple[str, str] | None:
    """The request and its query, or None if what is left does not say the query."""
    text, sql = ORDER.sub("", " ".join(text.split())), _plain_sql(sql)
    for talk, plain in CHART_TALK:
        text = re.sub(talk, plain, text, flags=re.IGNORECASE)
    if found := BIN.search(text):
        start = re.sub(r" (in|for) each (day|weekday|month|year)", "", text[: found.start()])
        rest = text[found.end() :].replace(" and group by", " and")
        text = f"{start.rstrip('?., ')} by {found[2].lower()} of {found[1]}{rest}"
    text = re.sub(r"[.?],", ",", text).strip(", ")
    periods = re.findall(r"\b(year|month|weekday)\(", sql)
    is_grouped = re.search(r"(?i)\b(each|every|per|by|different)\b", text)
    is_counted = re.search(r"(?i)how many|number|count", text)
    if (
        LEFT_OVER.search(text)
        or any(period not in text for period in periods)
        or re.search(r"(?i)(sum|avg)\([\w.]*(id|number|code)\)", sql)
        or bool(is_counted) != bool(re.search(r"(?i)count\(|num", sql))
        or re.search(r"(?i)number of (the )?(\w+ ){0,2}(names?|dates?)\b", text)
        or ("GROUP BY" in sql and not is_grouped)
    ):
        return None
    return text[0].upper() + text[1:], sql


def nvbench_questions(tables: Path, tokenizer: Tokenizer) -> list[Question]:
    """A request that came in several orders is kept once."""
    questions: dict[str, Question] = {}
    for each in public_questions(tables / "nvbench-train.jsonl", tables / "spider"):
        if plain := without_chart(each.text, each.sql):
            key = plain[0].lower().rstrip("?.")
            questions.setdefault(key, SiftedQuestion(each.opener, *plain, tokenizer=tokenizer))
    return list(questions.values())
