"""The rows of the last build's table of statements. One new statement moves all that follow it."""

import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from kb.model.address import record_of
from kb.site.receipts import Made
from kb.site.table import SHARD, shard_url
from kb.site.urls import unrooted


class OldRows:
    """A row shows nothing that its record's page does not, so it lasts as long as that page."""

    def __init__(self, folder: Path, pages: Mapping[int, Made], kept: Mapping[str, Made]) -> None:
        """`pages` are the table's intact portions, by their first row. `kept` has the unchanged records'."""
        self._folder, self._kept = folder, kept
        self._places = {
            address: place
            for first, made in pages.items()
            for place, address in enumerate(made.value.split(), first)
            if record_of(address) in kept
        }
        self._shard = lru_cache(maxsize=2)(self._read)
        self._used: set[str] = set()

    def get(self, address: str) -> Markup | None:
        if address not in self._places:
            return None
        self._used.add(record_of(address))
        shard, place = divmod(self._places[address], SHARD)
        html = unrooted(self._shard(shard)[place], "claims/")
        return Markup(html) if html else None

    def taken(self) -> set[str]:
        """What the rows given out since the last call depend on."""
        used, self._used = self._used, set()
        return {read for record_id in used for read in self._kept[record_id].reads}

    def _read(self, shard: int) -> list[str]:
        return list(json.loads((self._folder / shard_url(shard)).read_bytes()))
