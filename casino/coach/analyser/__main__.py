"""The server's subprocess: analyses the rules in its argument, and writes the packed coach out.

It does one rule set and touches no file, so if the server dies first it just ends on a closed pipe.
"""

import json
import os
import sys


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    # Imported only now, so that loading NumPy gives way to live play too.
    from casino.coach.analyser.analysis import analyse
    from casino.coach.packing import pack
    from casino.rules.options import Rules

    sys.stdout.buffer.write(pack(analyse(Rules.from_dict(json.loads(sys.argv[1])))))


if __name__ == "__main__":
    main()
