r"""The works that a paper cites, from its `.bib` files or its `\bibitem`s."""

from collections.abc import Callable, Iterator

from kb.importers.drafts import Draft, literature_id
from kb.importers.readers import bibtex
from kb.importers.readers.latex.earlier import Earlier
from kb.importers.readers.latex.marks import Block, Cite, Key, listed
from kb.importers.readers.latex.source import Source
from kb.importers.text_files import MAX_BIBTEX_BYTES, read_text
from kb.model.problems import KbError

MOST_UNCITED = 500
"""A larger file is a whole field's bibliography, and only what the paper cites is taken from it."""


def bibtex_drafts(source: Source) -> Iterator[Draft]:
    marks, folder = source.marks, source.folder
    keys = [mark for mark in marks.every if isinstance(mark, Key)]
    cited = {key.lower() for mark in marks.every if isinstance(mark, Cite) for key in mark.keys}
    cited |= {key.lower() for mark in keys if mark.key == "nocite" for key in listed(mark.raw)}
    for mark in (each for each in keys if each.key in ("bibliography", "addbibresource")):
        for name in listed(mark.raw):
            if not (path := folder.find(name, [".bib", ""])):
                marks.warn(mark.place, "missing-file", f"the bibliography {folder.why_not(name)}")
                continue
            try:
                drafts = bibtex.read(path, read_text(path, MAX_BIBTEX_BYTES))
            except KbError as error:
                marks.problems += error.problems
                continue
            if len(drafts) > MOST_UNCITED and "*" not in cited:
                message = (
                    f"of the {len(drafts):,} entries of {path.name}, only those that are cited are imported"
                )
                marks.warn(mark.place, "skipped", message)
                drafts = [draft for draft in drafts if key_of(draft) in cited]
            for draft in drafts:
                if draft.has_errors:
                    marks.problems += draft.problems
                else:
                    yield draft


def key_of(draft: Draft) -> str:
    """In small letters."""
    return str(draft.data.get("extra", {}).get("bibtex", {}).get("key", "")).lower()


def item_draft(item: Block, words: Callable[[str], str], paper_id: str, earlier: Earlier) -> Draft:
    r"""A `\bibitem` is not divided into fields, so all of it is the title."""
    title, record_id = words(item.body) or item.title, literature_id(item.title)
    if earlier.is_another_work(record_id, title):
        record_id = literature_id(f"{paper_id.partition('-')[2]}-{item.title}")
    data = {"title": title, "extra": {"bibtex": {"key": item.title}}}
    return Draft(item.place.file, "", item.place.line, "latex", record_id, data)
