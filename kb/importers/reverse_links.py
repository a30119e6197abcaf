"""Sources store both `answers` and `answered_by`. kb computes the reverse, and would show it twice."""

import re
from collections.abc import Mapping
from typing import Any

from kb.importers.merge import item_hash
from kb.importers.references import References
from kb.project import Project


class Relations:
    """The links between records, as they will be once the `merged` ones are written."""

    def __init__(
        self, project: Project, merged: Mapping[str, dict[str, Any]], references: References
    ) -> None:
        self._resolve = references.resolve
        self._links = {key: found.record.links for key, found in project.report.records.items()}
        self._links |= {key: data.get("links", {}) for key, data in merged.items()}

    def drop_reverses(self, record_id: str, data: dict[str, Any]) -> bool:
        """Drop each imported `answered_by: X` where X itself `answers` this record. Whether there was one."""
        links, imported, dropped = data.get("links", {}), data["imported"], False
        for relation in [relation for relation in links if relation.endswith("_by")]:
            given = imported.get(f"links/{relation}", "").split()
            for target in list(links[relation]):
                if item_hash(target) in given and self._is_said_by(target, relation, record_id):
                    links[relation].remove(target)
                    # Forgotten, not deleted: it comes back if X stops saying so.
                    given.remove(item_hash(target))
                    imported[f"links/{relation}"], dropped = " ".join(given), True
        return dropped

    def _is_said_by(self, origin: str, reverse: str, record_id: str) -> bool:
        stem = re.sub(r"(?:i?ed)?_by$", "", reverse)
        return any(
            record_id in map(self._resolve, targets)
            for relation, targets in self._links.get(self._resolve(origin) or origin, {}).items()
            if relation.lower().startswith(stem) and not relation.endswith("_by")
        )
