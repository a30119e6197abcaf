"""Short hashes of content. `kb.lock` holds them, so they must never change."""

import hashlib
import json


def digest(*parts: object) -> str:
    """Of anything that JSON can hold."""
    return digest_bytes(json.dumps(parts, sort_keys=True).encode())


def digest_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def text_digest(text: str) -> str:
    """Line wrapping does not count."""
    return digest_bytes(unwrapped(text).encode(errors="surrogatepass"))


def unwrapped(text: str) -> str:
    return " ".join(text.split())
