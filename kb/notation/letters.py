"""The TeX of a symbol's name: Greek letters, subscripts and words."""

import unicodedata

GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ϵ", "varepsilon": "ε", "zeta": "ζ",
    "eta": "η", "theta": "θ", "vartheta": "ϑ", "iota": "ι", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν",
    "xi": "ξ", "pi": "π", "varpi": "ϖ", "rho": "ρ", "varrho": "ϱ", "sigma": "σ", "varsigma": "ς", "tau": "τ",
    "upsilon": "υ", "phi": "ϕ", "varphi": "φ", "chi": "χ", "psi": "ψ", "omega": "ω",
    "Gamma": "Γ", "Delta": "Δ", "Theta": "Θ", "Lambda": "Λ", "Xi": "Ξ", "Pi": "Π", "Sigma": "Σ",
    "Upsilon": "Υ", "Phi": "Φ", "Psi": "Ψ", "Omega": "Ω", "ell": "ℓ", "hbar": "ℏ",
}  # fmt: skip
_SPELLINGS = {"lam": "lambda", "lamda": "lambda", "eps": "varepsilon", "µ": "mu"}
_COMMANDS = {name: name for name in GREEK} | {letter: name for name, letter in GREEK.items()} | _SPELLINGS


def name_tex(name: str) -> str:
    r"""`mu_P` is `\mu_{P}`, `x1` is `x_{1}`, and `k_max` is `k_{\mathrm{max}}`."""
    head, *subscripts = name.split("_")
    if not (head and all(subscripts)):
        return r"\mathit{" + name.replace("_", r"\_") + "}"
    stem = head[0] + head[1:].rstrip("0123456789₀₁₂₃₄₅₆₇₈₉")
    number = head.removeprefix(stem)
    below = ",".join(_word(part, "mathrm") for part in [number, *subscripts] if part)
    return _word(stem, "mathit") + (f"_{{{below}}}" if below else "")


def _word(word: str, font: str) -> str:
    if word in _COMMANDS:
        return "\\" + _COMMANDS[word]
    if word.isdigit():
        return unicodedata.normalize("NFKC", word)
    # Two letters below the line are indices, as in a_ij.
    if len(word) == 1 or (len(word) == 2 and font == "mathrm"):
        return word
    return rf"\{font}{{{word}}}"
