"""`python -m nextcard`."""

import os
import sys

# Python put the current folder first, where the user's own solver.py or random.py would hide the real one.
# pathlib is not used, since its own imports could be hidden.
ours = os.path.dirname(os.path.dirname(__file__))  # noqa: PTH120
if not sys.flags.safe_path and sys.path[0] != ours:
    del sys.path[0]

from nextcard.main import main  # noqa: E402

main()
