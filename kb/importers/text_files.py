"""A source file as text, or a message that says why it is not."""

import io
from pathlib import Path

from kb.importers.drafts import bad_file
from kb.store.conflicts import ADVICE, first_marker
from kb.store.folders import read_file

MAX_BIBTEX_BYTES = 100_000_000


def read_text(file: Path, limit: int) -> str:
    try:
        if file.stat().st_size > limit:
            raise bad_file(
                str(file), 1, "limit", f"larger than {limit // 10**6} MB, which is the limit; split it"
            )
        text = io.TextIOWrapper(io.BytesIO(read_file(file)), "utf-8-sig").read()
    except OSError as error:
        raise bad_file(str(file), 1, "unreadable", f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise bad_file(
            str(file), line, "encoding", "this is not UTF-8 text; save the file as UTF-8"
        ) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise bad_file(str(file), line, "encoding", "a NUL character is not text; save the file as UTF-8")
    if marked := first_marker(text):
        raise bad_file(str(file), marked, "merge", ADVICE)
    # Text copied from a web page has no-break spaces where Markdown and YAML need plain ones.
    return text.replace("\xa0", " ")
