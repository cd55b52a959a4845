"""How the recordings were made: `pytest tests/release/record.py`, with commit 160f803 installed.

An ordinary test run does not collect this file. Against any other commit it would defeat the tests.
"""

import csv
import json
import shutil

from released import HERE, PACKAGES, copy_files, evaluate, flags, parameters

HILO = "hilo --ranks 4 --suits 2 --rounds 2"
YAKELIN = "yakelin --ranks 3 --suits 2 --table 2"
STREAK = "streak.py:Streak --set ranks=3 --set longest=2"
ZENER = "zener.py:Zener --set copies=1"
RED = "red_black.py:RedOrBlack --set each=2"
GAMES = {"hilo": HILO, "yakelin": YAKELIN, "streak": STREAK}
DEALT = {**GAMES, "hilo-score": f"{HILO} --goal score"}
POLICIES = {f"policy-{name}.{kind}": game for name, game in GAMES.items() for kind in ("csv", "jsonl")}

COMMANDS = [
    *(
        f"{command} {game} {more}".strip()
        for command, more in [
            ("solve", "--strategy all"),
            ("stats", ""),
            ("policy", ""),
            ("policy", "--against random --top 2"),
            ("policy", "--output best.csv"),
            ("states", ""),
            ("export", "--output process.drn"),
            ("export", "--strategy random --output chain.npz"),
        ]
        for game in GAMES.values()
    ),
    "solve hilo --rounds 2 --jobs 1 --max-memory 1GB --max-states 100000 --no-cache",
    "solve hilo --ranks 4 --rounds 3 --aces high --swap-before 1,3 --ties push --lives 2",
    "solve hilo --ranks 4 --rounds 3 --aces low --ties win --replace previous --goal score",
    "solve hilo --ranks 3 --suits 2 --rounds all --swap-before none",
    f"solve {HILO} --replace all --payout 3/2",
    f"solve {HILO} --strategy strategies.py:swap_the_middle",
    "solve yakelin --ranks 3 --suits 3 --table 2..3 --payout 2",
    "solve yakelin --ranks 3 --suits 3 --table 3 --suit-reward 2 --rank-reward 1 --capped --guess-seen",
    "solve yakelin --ranks 4 --suits 3 --table 3 --allow-repeat --strategy greedy --exact",
    "solve yakelin --ranks 13 --suits 2 --table 3 --strategy greedy",
    "solve yakelin --ranks 4 --suits 3 --table 3 --strategy strategies.py:ranks_count_double",
    f"solve {ZENER}",
    "solve red_black.py:RedOrBlack --set each=1..3",
    f"stats {RED}",
    f"states {ZENER}",
    # Endings are listed commonest first, so these deal enough for their order not to depend on the seed.
    f"simulate {HILO} --games 2e4 --seed 1",
    f"simulate {HILO} --goal score --strategy simple --games 1000 --seed 1",
    f"simulate {HILO} --strategy counting --estimator weighted --games 1000 --seed 1",
    f"simulate {YAKELIN} --strategy greedy --games 20,000 --seed 1",
    f"simulate {STREAK} --strategy random --games 1000 --seed 1",
    f"check {HILO} --strategy simple --wins 7143 --games 10000",
    f"check {YAKELIN} --strategy greedy --rate 59.5% --games 1000 --alpha 0.05",
    f"check {RED} --strategy random --rate 2.01 --games 1000",
    f"check {YAKELIN} --strategy random settings.csv --column Size=table --column Hits=wins",
    f"advise {HILO} 2",
    f"advise {HILO} 2 swap 4 aces-low lower 3",
    f"advise {HILO} --aces low --lives 2 --seen '2 3' --call 2 --lives-left 1",
    f"advise {YAKELIN} AC 2C",
    f"advise {YAKELIN} --seen 2C --last AC --on-table 2",
    f"advise {STREAK} 2 higher 3",
    f"advise {ZENER} circle star",
    f"formula {HILO}",
    "formula hilo --rounds 1 --aces low --swap-before none --strategy simple --in ranks --latex",
    "formula yakelin --suit-reward 0 --rank-reward 0",
]
STORED = [
    *(f"solve {game} --strategy {file}" for file, game in POLICIES.items()),
    *(f"check {game} --strategy optimal games-{name}.csv" for name, game in DEALT.items()),
]

# The members that the manual names. Those that JSON shows are added to them.
SHOWN = "to_json to_rows _repr_html_"
MEMBERS = {
    "hilo": "ranks suits rounds aces swap_before ties lives replace goal start step position strategies name",
    "yakelin": "ranks suits table suit_reward rank_reward allow_repeat capped guess_seen legal position",
    "replay(hilo, '2')": "phase showing unseen below above aces calls lives score",
    "replay(yakelin, 'AC 2C')": "unseen table last",
    "min(yakelin.start().unseen)": "rank suit",
    "Decision({'stay': 0})": "moves",
    "Draw({'A': (1, 0)})": "cards",
    "End(1)": "payoff how",
    "solve(hilo)": f"policy {SHOWN}",
    "solve(hilo).value": "__float__ __add__ __mul__ __lt__",
    "casino(solve(hilo), payout=2)": SHOWN,
    "Comparison(solve_all([hilo]))": SHOWN,
    "Policy(hilo)": "best values",
    "advise(hilo, '2')": SHOWN,
    "best_play(hilo)": SHOWN,
    "best_play(hilo).first_cards[0]": "",
    "best_play(hilo).pocket": "strategy",
    "best_play(yakelin)": SHOWN,
    "best_play(own)": SHOWN,
    "best_play(own).choices[0]": "",
    "mistakes(hilo, 'random')": SHOWN,
    "mistakes(hilo, 'random').mistakes[0]": "",
    "stats(hilo)": SHOWN,
    "stats(hilo).rounds[0]": "",
    "stats(hilo).starting_cards[0]": "",
    "stats(yakelin)": SHOWN,
    "stats(yakelin).lengths[0]": "",
    "stats(own)": SHOWN,
    "stats(own).endings[0]": "",
    "states(hilo)": SHOWN,
    "formula(hilo)": f"at expression {SHOWN}",
    "chain(own)": f"states matrix absorption payoffs expected_steps {SHOWN}",
    "export(own, 'process.drn')": SHOWN,
    "write_policy(own, 'best.csv')": SHOWN,
    "simulate(hilo, games=100, seed=1)": f"effective_games {SHOWN}",
    "check(hilo, 'simple', wins=7143, games=10000)": f"__bool__ {SHOWN}",
    "check(hilo, 'simple', wins=7143, games=10000).results[0]": "",
    "check(hilo, 'simple', wins=7143, games=10000).fits[0]": "",
}
METHODS = [
    *("hilo.start", "hilo.step", "hilo.position", "yakelin.position", "yakelin.legal"),
    *("Policy(hilo).best", "Policy(hilo).values", "formula(hilo).at", "best_play(hilo).pocket.strategy"),
    *("Game.start", "Game.step"),
]

NOT_FOR = {
    "hilo": "--table --suit-reward --rank-reward --allow-repeat --capped --guess-seen --last --on-table",
    "yakelin": "--rounds --aces --swap-before --ties --lives --replace --goal --call --lives-left",
}
OWN = " ".join([*NOT_FOR.values(), "--ranks --suits --seen"])
NOT_FOR = {game: f"{others} --set" for game, others in NOT_FOR.items()} | {"streak.py:Streak": OWN}
WITH_A_GAME = (
    "solve",
    "stats",
    "simulate",
    "check",
    "policy",
    "advise",
    "play",
    "states",
    "formula",
    "export",
)

# What may rightly change, and so keeps only its type.
FREE = {
    "solve": "seconds cached states method",
    "simulate": "seconds method estimate interval wins endings totals effective_games",
    "check": "notes columns",
    "states": "meanings method",
    "formula": "proof",
    "policy": "swap aces_high higher_on",  # of the pocket, where several rules may be as good
}


def is_number(value):
    return isinstance(value, dict) and list(value) == ["fraction", "decimal", "error"]


def type_of(value):
    if is_number(value):
        return "<dict>"
    if isinstance(value, dict):
        return {key: type_of(item) for key, item in value.items()}
    return f"<{type(value).__name__}>"


def pinned(value, free, key=""):
    if key in free and not is_number(value):
        return type_of(value)
    if is_number(value):
        return f"={value['fraction']}" if value["fraction"] else f"~{value['decimal']}"
    if isinstance(value, dict):
        return {name: pinned(item, free, name) for name, item in value.items()}
    if key in ("mistakes", "choices") and isinstance(value, list):  # one position stands for its like
        rank = "cost" if key == "mistakes" else "reach"
        ranks = [row[rank] for row in value]
        return [
            {
                name: pinned(item, free)
                if name == rank or (is_number(item) and ranks.count(row[rank]) == 1)
                else type_of(item)
                for name, item in row.items()
            }
            for row in value
        ]
    return [pinned(item, free) for item in value] if isinstance(value, list) else value


def layout(value, depth=0):
    """JSON, with whatever is short or flat on one line."""
    text = json.dumps(value, ensure_ascii=False)
    items = list(value.values()) if isinstance(value, dict) else value
    if not isinstance(value, dict | list) or (depth and len(text) < 220):
        return text
    if depth > 1 and not any(isinstance(item, dict) or "{" in str(item) for item in items):
        return text
    keys = [f"{json.dumps(key)}: " for key in value] if isinstance(value, dict) else [""] * len(value)
    lines = [" " * (depth + 1) + key + layout(item, depth + 1) for key, item in zip(keys, items, strict=True)]
    return f"{text[0]}\n" + ",\n".join(lines) + f"\n{' ' * depth}{text[-1]}"


def save(name, value):
    (HERE / f"{name}.json").write_text(layout(value) + "\n", encoding="utf-8")


def test_record_commands(nextcard):
    (HERE / "stored/settings.csv").write_text("Size,Hits,Games\n1,370,1000\n2,590,1000\n")
    copy_files()
    written = {file: f"policy {game}" for file, game in POLICIES.items()}
    written |= {f"games-{name}.csv": f"simulate {game} --games 40 --seed 1" for name, game in DEALT.items()}
    for file, line in written.items():
        assert nextcard(f"{line} --output {file}").status == 0
        shutil.copy(file, HERE / "stored")

    def answer(line):
        status, out, err = nextcard(f"{line} --json")
        assert status in (0, 1), (line, err)
        header = next(csv.reader(nextcard(f"{line} --csv").out.splitlines()))
        free = FREE.get(line.split()[0], "").split()
        return {"status": status, "csv": ",".join(header), "json": pinned(json.loads(out), free)}

    save("commands", {line: answer(line) for line in COMMANDS})
    save("stored", {"written by": written, "read by": {line: answer(line) for line in STORED}})


def test_record_flags(nextcard, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    copy_files()
    lines = {"": "", "report": "", "cache": ""}
    lines |= {f"{command} {game}": others for command in WITH_A_GAME for game, others in NOT_FOR.items()}
    del lines["formula streak.py:Streak"]
    save(
        "flags",
        {
            f"{line} --help".strip(): " ".join(
                flag for flag in flags(nextcard(f"{line} --help").out) if flag not in others.split()
            )
            for line, others in lines.items()
        },
    )


def test_record_library(nextcard):
    def members(expression, named):
        value = evaluate(expression)
        is_part = expression.endswith(("[0]", ".pocket"))
        shown = value.to_json() if hasattr(value, "to_json") else vars(value) if is_part else []
        return " ".join(
            dict.fromkeys([*(key for key in shown if hasattr(value, key) and key != "state"), *named.split()])
        )

    names = {name: getattr(package, name) for package in PACKAGES.values() for name in package.__all__}
    errors = {name: it for name, it in names.items() if isinstance(it, type) and issubclass(it, Exception)}
    called = [*(name for name in names if name not in errors and name != "Game"), *METHODS]
    save(
        "library",
        {
            "names": {name: package.__all__ for name, package in PACKAGES.items()},
            "bases": {name: [base.__name__ for base in it.__mro__[1:-2]] for name, it in errors.items()},
            "parameters": {name: parameters(evaluate(name)) for name in called},
            "members": {expression: members(expression, named) for expression, named in MEMBERS.items()},
        },
    )
