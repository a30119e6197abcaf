"""Reads a LaTeX paper or blueprint, without running TeX. `paper.py` shows the steps."""
