"""An agent that mixes the ids and the line numbers of any earlier replies. `pytest -s` prints the counts."""

import itertools
import random
from collections import Counter
from typing import NamedTuple

import pytest

import betools
from tests.editor.agents import Agent


class Reply(NamedTuple):
    view: str
    lines: tuple
    """The whole file then."""
    shown: range


def text_of(lines):
    return "".join(f"line {line}\n" for line in lines)


def work(tool, seed, choose_view):
    """Yields how each of the agent's edits went."""
    chance, identities = random.Random(seed), itertools.count()
    lines = list(itertools.islice(identities, 60))
    fs = betools.MemoryFileSystem({"f": text_of(lines)})
    agent, replies, seen = Agent(fs), [], set()
    for turn in range(12):
        if turn % 4 == 0:
            start = chance.randrange(len(lines) - 20)
            view = agent("read", file=f"f:{start + 1}-{start + 20}").viewed_code_id
            replies.append(Reply(view, tuple(lines), range(start, start + 20)))
            seen |= {(tuple(lines), index) for index in replies[-1].shown}
        counted_in, given = chance.choice(replies), choose_view(chance, replies)
        index = chance.choice(counted_in.shown)
        added = list(itertools.islice(identities, chance.randint(1, 3)))
        try:
            if tool == "edit":
                result = agent(tool, file="f", view=given.view, edits=[[str(index + 1), text_of(added)]])
            else:
                result = agent(tool, file=f"f:{index + 1}", viewed_code_id=given.view, content=text_of(added))
        except (betools.StaleError, betools.OutOfRangeError) as refusal:
            rows = [row.partition("\t")[0] for row in refusal.message.split("\n")[1:] if "\t" in row]
            seen |= {(tuple(lines), int(row) - 1) for row in rows}
            yield "refused"
            continue
        before, lines = tuple(lines), [int(row.split()[1]) for row in fs["f"].decode().splitlines()]
        place = lines.index(added[0])
        if before[place] == counted_in.lines[index]:
            yield "right"
        elif (given.lines, index) in seen:
            yield "wrong, with a number that was shown for that view"
        else:
            yield "wrong, with a warning" if result.warnings else "wrong"
        replies.append(Reply(result.viewed_code_id, tuple(lines), range(place, place + len(added))))
        unmoved = [n for n, pair in enumerate(zip(before, lines, strict=False)) if pair[0] == pair[1]]
        seen |= {(tuple(lines), n) for n in unmoved if (before, n) in seen}
        seen |= {(tuple(lines), n) for n in replies[-1].shown}


@pytest.mark.parametrize(
    "choose_view", [lambda _, replies: replies[-1], random.Random.choice], ids=["the newest id", "any id"]
)
def test_the_short_edit_goes_wrong_only_where_no_guard_can_see(choose_view):
    counts = {
        tool: Counter(outcome for seed in range(25) for outcome in work(tool, seed, choose_view))
        for tool in ("edit", "replace")
    }
    print(counts)
    wrong = {tool: sum(n for key, n in each.items() if "wrong" in key) for tool, each in counts.items()}
    assert counts["edit"]["wrong"] == counts["edit"]["wrong, with a warning"] == 0
    assert counts["edit"]["right"] > 100
    assert counts["replace"]["wrong, with a warning"] > 0
    assert wrong["edit"] < wrong["replace"]
