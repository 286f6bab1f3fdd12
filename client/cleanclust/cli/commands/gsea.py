"""Testing sets against a ranking of genes."""

from pathlib import Path
from typing import Any

from ...v1 import gsea_pb2 as pb
from ..app import Sizes, app, open_lab
from ..flags import request_options
from ..reporting import conclude, report_option


@app.command()
@request_options(pb.GseaRequest, "ranking", ranking={"required": True}, set_size={"type": Sizes(int)})
@report_option
def gsea(ranking: str, report: Path | None, **options: Any) -> None:
    """Find the sets at either end of RANKING: a result, a .rnk file, or a table with --column."""
    found = open_lab().gsea(Path(ranking) if Path(ranking).is_file() else ranking, **options)
    conclude(found, found.table, report)
