"""Requests and data that several test files use."""

CHOOSE = "/v1/multiple-choice"
ASK = "/v1/complex-question"
ANALYZE = "/v1/analyze"

# Table 1 of the Logiformer paper.
TABLE_1 = (
    "Paula will visit the dentist tomorrow morning only if Bill goes golfing in the morning. "
    "Bill will not go golfing unless Damien agrees to go golfing too. "
    "However, Damien has decided not to go golfing."
)

QUESTION = {
    "context": TABLE_1,
    "question": "Which of the following must be true?",
    "options": ["Paula will not visit the dentist.", "Bill goes golfing.", "Damien plays tennis."],
}

STAFF = [
    ["Ada Byron", "works in", "Research"],
    ["Zoë Brandt", "works in", "Research"],
    ["Omar Haddad", "works in", "Research"],
    ["Lin Wei", "works in", "Sales"],
    ["Ada Byron", "salary", 5200],
    ["Zoë Brandt", "salary", 4800.5],
    ["Omar Haddad", "salary", 6100],
    ["Lin Wei", "salary", 3900],
    ["Research", "located in", "Lisbon"],
    ["Sales", "located in", "Oslo"],
]

# Everyone owns every pet, so any walk has several answers, whatever the policy's weights.
OWNERS = ["Mira", "Noor", "Otto", "Pia", "Quinn"]
PETS = [[owner, "owns", pet] for owner in OWNERS for pet in ["Bo", "Dot", "Fig", "Jet", "Kip"]]
PETS_QUESTION = {"question": "What does Mira own?", "triples": PETS}


def numbered_question(number):
    """Questions that differ in length and in their number of options."""
    return {
        "id": number,
        "context": f"If the bell rings {number} times, the gate opens. " * (1 + number % 4),
        "question": "What follows?",
        "options": [f"Gate {number + i} opens." for i in range(2 + number % 3)],
    }


def labels(answers):
    return [answer["label"] for answer in answers]


def logits(reply):
    return [option["logit"] for option in reply["options"]]


def without_timing(reply):
    return {name: value for name, value in reply.items() if name != "timing_ms"}
