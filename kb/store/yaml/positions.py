"""Finds the line and column of a path. Only files with something to report pay for this."""

import re
from collections.abc import Iterable

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from kb.model.problems import Finding, KeyPath, Problem
from kb.model.spellings import spells

_ABOUT_THE_KEY = {"unknown-key", "duplicate-key", "duplicate-name", "bad-name"}


def locate(findings: Iterable[Finding], file: str, text: str) -> list[Problem]:
    try:
        root = yaml.compose(text, yaml.CBaseLoader)
    except yaml.YAMLError:
        root = None
    problems = []
    for finding in findings:
        line, column = _position(root, finding, text) if root else (1, 1)
        problems.append(Problem(file, line, column, finding.severity, finding.code, finding.message))
    return problems


def _position(root: Node, finding: Finding, text: str) -> tuple[int, int]:
    key, value = _descend(root, finding.path)
    node = key if finding.code in _ABOUT_THE_KEY or not isinstance(value, ScalarNode) else value
    start = text.find(finding.near, value.start_mark.index, value.end_mark.index) if finding.near else -1
    if start < 0:
        return node.start_mark.line + 1, node.start_mark.column + 1
    before = re.split(r"\r\n?|\n", text[value.start_mark.index : start])
    column = len(before[-1]) + (0 if before[1:] else value.start_mark.column)
    return value.start_mark.line + len(before), column + 1


def _descend(node: Node, path: KeyPath) -> tuple[Node, Node]:
    """The deepest key and value on the path. Short forms have fewer levels than the schema."""
    key = node
    for step in path:
        if isinstance(node, SequenceNode) and isinstance(step, int):
            # Empty items were left out when the file was read.
            items = [item for item in node.value if item.value]
            key = node = items[step] if step < len(items) else node
        elif isinstance(node, MappingNode) and isinstance(step, str):
            pairs = [pair for pair in node.value if pair[0].value == step] or [
                pair for pair in node.value if spells(str(pair[0].value), step)
            ]
            if not pairs:
                break
            key, node = pairs[0]
    return key, node
