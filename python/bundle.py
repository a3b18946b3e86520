"""bundle.py SOURCES NEEDS: writes the two JSON objects that the build puts into the program.

By a module's path, one has its source, and the other what its protocol of the library needs.
"""

import json
import runpy
import sys
from pathlib import Path

root = Path(__file__).parent
sources = {path.relative_to(root).as_posix(): path.read_text("utf-8")
           for path in sorted(root.glob("locus/**/*.py"))}
needs = {path.relative_to(root).as_posix(): it.needs.as_json
         for path in sorted(root.glob("locus/library/*.py"))
         for it in runpy.run_path(str(path)).values() if "needs" in dir(it)}
Path(sys.argv[1]).write_text(json.dumps(sources))
Path(sys.argv[2]).write_text(json.dumps(needs))
