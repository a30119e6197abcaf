"""Whatever a note holds, no word is lost, lint finds only bad TeX, and a second import changes nothing."""

import re

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

LINES = [
    "", "", "# W", "## W", "## Claims", "### W", "W\n---", "Claims", "- W", "  • W", "1. W", "W  ", "\tW\tW",
    "```", "~~~", "> W", "<!-- W -->", "<!-- W", "W -->", "[W](NOTE-2.md)", "[W](../x.d/X-1.md#C1)s",
    "[[NOTE-1|W]]", "| id | claim | strength | support |\n|-|-|-|-|", "id\tclaim\tstrength\tsupport",
    "| claim | strength | W |\n| W | weak | W |", "| C1 | W | weak W | W |", "| W | W | W | none W |",
    "| C2 | |W| | strong | W | W |", "| | | | W |", "C3\tW\tweak\tW", "W $\\nope$ W", "$$", "W $x",
    "::: {#thm-a}", "::: proof", "::: theorem", "::: {.callout-note}", "::: W", ":::", "W[^1] ^[W W]",
    "[^1]: W", "## Key results", "## Assumptions", "- Thm 1. W", "## Bearings", "- NOTE-2 W",
    "@thm-a [[W]] ![W](W.png)", "%% W %%", "$\\def\\a{W}$", "## W {#sec-a}",
    "W: #W 'W' \"W\" \\", "LIT-7/W NOTE-1/W NOTE-W-1", "`W NOTE-9",
]  # fmt: skip


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(LINES), max_size=10), st.sampled_from(["md", "txt"]), st.booleans())
def test_any_note(box, tmp_path_factory, lines, suffix, structured):
    box = type(box)(tmp_path_factory.mktemp("any"))
    words = (f"w{chr(97 + n // 26)}{chr(97 + n % 26)}z" for n in range(676))
    text = re.sub("W", lambda _: next(words), "\n".join(["W", *lines]))
    box.write(f"in/NOTE-1.{suffix}", text.encode())
    assert box.bring(structured=structured).created == ["NOTE-1"]
    assert [problem for problem in box.load().problems if problem.code != "tex"] == []
    stored = box.get("NOTE-1").model_dump_json(exclude={"imported"})
    assert [word for word in re.findall(r"w..z", text) if word not in stored] == []
    assert box.bring().unchanged == ["NOTE-1"]
