"""Follows docs/tutorial.md as its reader does."""

import re
import shlex

from sandbox import REPOSITORY

BLOCK = re.compile(r"(?P<lead>[^\n]*)\n\n```(?P<language>\w+)\n(?P<text>.*?)```", re.DOTALL)


def edit(box, lead, text):
    path = re.search(r"`([\w/.-]+)`", lead)[1]
    if lead.startswith("Add to the end of"):
        text = box.read(path) + text
    elif start := re.search(r"replace everything from `(.+)` on", lead):
        old = box.read(path)
        text = old[: old.index(start[1])] + text
    else:
        assert lead.startswith("Create"), lead
    box.write(path, text.encode())


def run(box, command, expected):
    program, *arguments = shlex.split(command)
    if program == "cd":
        box.root /= arguments[0]
        return
    assert program == "kb"
    said = box.kb(*arguments, status=int(any(line[0] in "✗!" for line in expected)))
    for line in expected:
        assert line in said, f"{command}\n{said}"


def test_the_tutorial(box):
    for block in BLOCK.finditer((REPOSITORY / "docs/tutorial.md").read_text(encoding="utf-8")):
        if block["language"] == "console":
            for step in re.split(r"(?m)^\$ ", block["text"])[1:]:
                command, *expected = step.splitlines()
                run(box, command, expected)
        elif block["language"] != "sh":  # the installation, which .ci/wheel tries
            edit(box, block["lead"], block["text"])
    assert box.statement("THEORY-001/cube").verification == "proved"
    assert box.statement("THEORY-002/push-through").certified
    assert (box.root / "build/site/THEORY-001/interest/index.html").exists()
