"""The process behind `Decider`: a question a line on standard input, a verdict a line on standard output."""

import json
import sys

import kb.relations.guarded  # noqa: F401 - so that importing sympy takes none of a relation's time
from kb.relations.decision import decide
from kb.runner.confinement import limit_memory
from kb.runner.watchdog import Watchdog


def main(seconds: float) -> None:
    limit_memory()
    watchdog = Watchdog()
    print("{}", flush=True)
    for line in sys.stdin:
        # The server keeps the time. This is in case it was killed.
        watchdog.allow(seconds + 5)
        verdict = decide(json.loads(line), seconds=seconds)
        watchdog.rest()
        answer = {"word": verdict.word, "message": verdict.message, "steps": list(verdict.steps)}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main(float(sys.argv[1]))
