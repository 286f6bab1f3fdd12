"""Testing rows, modules and scores against clinical columns."""

from pathlib import Path
from typing import Any

from ...v1 import differential_pb2 as pb
from ..app import app, open_lab
from ..flags import request_options
from ..reporting import conclude, report_option


@app.command()
@request_options(pb.DifferentialRequest, "dataset")
@report_option
def differential(dataset: str, report: Path | None, **options: Any) -> None:
    """Test each row of DATASET against a clinical column (--by) or given groups, and list them by p."""
    changed = open_lab().differential(dataset, **options)
    conclude(changed, changed.table, report)


@app.command()
@request_options(pb.TraitsRequest, "scores")
@report_option
def traits(scores: str, report: Path | None, **options: Any) -> None:
    """Test each module or score against each clinical column.

    SCORES is a CLEAN result, or a dataset from score-samples.
    """
    follows = open_lab().traits(scores, **options)
    conclude(follows, follows.table, report)
