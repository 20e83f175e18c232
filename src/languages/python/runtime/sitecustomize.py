"""Python imports this as it starts, in the tests' process and in each that they start."""

import importlib
import os
import sys

from vise_python import start

start.start()

# An environment may have a module of this name too, which this one hides.
_here = os.path.dirname(__file__)
_position = sys.path.index(_here)
_own = sys.modules.pop(__name__)
del sys.path[_position]
try:
    importlib.import_module(__name__)
except ImportError:
    sys.modules[__name__] = _own
finally:
    sys.path.insert(_position, _here)
