"""Write protocols for Locus, and run them and its samplers from a script or a notebook.

A protocol is a subclass of Vertex, and a checker is a function of a Graph and the outputs. Both
need only the standard library. run, hunt and explore need cloudpickle to hand them to the program,
and sample, marginals and log_z need NumPy.
"""

import sys

# Any Python must be able to parse this file, to get this far.
if sys.version_info < (3, 10):
    raise ImportError("Locus needs Python 3.10 or later, and this is %d.%d" % sys.version_info[:2])

from typing import TYPE_CHECKING

from .checking import Graph
from .model import Factor, Share
from .needs import Needs
from .vertex import Vertex

_LATER = {
    "notebook": ("Guarantee", "LogZ", "Marginals", "Samples", "log_z", "marginals", "sample"),
    "program": ("LocusError", "LocusWarning"),
    "running": ("Run", "RunFailed", "Search", "explore", "hunt", "run"),
}

if TYPE_CHECKING:
    from .notebook import Guarantee, LogZ, Marginals, Samples, log_z, marginals, sample
    from .program import LocusError, LocusWarning
    from .running import Run, RunFailed, Search, explore, hunt, run
else:
    def __getattr__(name):
        """Every run of a protocol imports this package, and should not wait for the rest of it."""
        from importlib import import_module

        for module, names in _LATER.items():
            if name in names:
                return getattr(import_module("." + module, __name__), name)
        raise AttributeError("module 'locus' has no attribute %r" % name)

    def __dir__():
        return sorted({*globals(), *__all__})

__all__ = [
    "Factor",
    "Graph",
    "Guarantee",
    "LocusError",
    "LocusWarning",
    "LogZ",
    "Marginals",
    "Needs",
    "Run",
    "RunFailed",
    "Samples",
    "Search",
    "Share",
    "Vertex",
    "explore",
    "hunt",
    "log_z",
    "marginals",
    "run",
    "sample",
]
