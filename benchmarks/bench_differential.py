"""`differential`, stored and its table fetched, beside limma with the values already in memory."""

import shutil
import subprocess
from pathlib import Path

from .harness import Row, Skip, seconds, shared

STUDIES = (
    ("airway", "counts", "dex", "cell"),
    ("lcl", "counts", "sex", "study"),
    ("scanb", "logged", "er", "age"),
)


def measure(bench):
    loading = ["Rscript", "-e", "library(edgeR)"]
    if not shutil.which("Rscript") or subprocess.run(loading, capture_output=True, check=False).returncode:
        raise Skip("needs R with limma and edgeR")
    with bench.lab() as lab:
        lab.ingest_genes(shared("annotation/gene_info.gz"))
        for study in STUDIES:
            yield compared(lab, *study)


def compared(lab, name, scale, by, covariate):
    counts = scale == "counts"
    parts = ("counts.tsv.gz", "samples.tsv") if counts else ("expression.tsv.gz", "clinical.tsv")
    values, samples = (shared(f"cohorts/{name}.{part}") for part in parts)
    transform = "counts" if counts else None
    dataset = lab.import_dataset(name, values, species="human", clinical=samples, transform=transform)
    ours = seconds(lambda: lab.differential(name, by=by, covariates=covariate, reuse=False).table, repeat=5)
    command = ["Rscript", Path(__file__).with_name("limma.R"), scale, values, samples, by, covariate]
    theirs = float(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    work = "differential, {name} ({rows:,} x {samples})".format(name=name, **dataset.summary)
    return Row(work, ours, "limma with voom" if counts else "limma with a trend", theirs, 5)
