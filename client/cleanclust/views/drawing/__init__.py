"""Each figure, drawn from plain arrays and frames. Needs matplotlib."""

import importlib
from typing import TYPE_CHECKING, Any

from cleanclust.views.files import needing_extra

if TYPE_CHECKING:
    from . import comparison as comparison
    from . import differential as differential
    from . import enrichment as enrichment
    from . import gsea as gsea
    from . import levels as levels
    from . import overview as overview
    from . import prognosis as prognosis
    from . import subtypes as subtypes
    from . import survival as survival
    from . import trees as trees
    from .style import Sheet as Sheet
else:

    def __getattr__(name: str) -> Any:
        """Modules load when they are first used, so that tables and CLEAN's report need no matplotlib."""
        if name.startswith("_"):
            raise AttributeError(name)
        with needing_extra():
            return importlib.import_module(f"{__name__}.{name}")
