"""YAML as people write it: parsed with positions, and edited without disturbing the rest."""
