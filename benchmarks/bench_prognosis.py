"""Every gene of three cohorts against outcome, beside a loop of R's coxph; sets; and one gene's look-up."""

import shutil
import subprocess
from pathlib import Path

from .harness import Row, Skip, seconds, shared

COHORTS = ["unc", "duke", "scanb"]
# coxph fits each gene on its own, so its time for all genes follows from that for an even sample.
STRIDE = 25


def coxph_seconds(dataset, folder):
    files = folder / "genes.tsv", folder / "clinical.tsv"
    dataset.expression[::STRIDE].to_csv(files[0], sep="\t")
    dataset.clinical.to_csv(files[1], sep="\t")
    command = ["Rscript", Path(__file__).with_name("coxph.R"), *files]
    each = float(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    return each * len(dataset.expression)


def measure(bench):
    with bench.lab() as lab:
        datasets = [
            lab.import_dataset(
                name,
                shared(f"cohorts/{name}.expression.tsv.gz"),
                species="human",
                clinical=shared(f"cohorts/{name}.clinical.tsv"),
            )
            for name in COHORTS
        ]
        yield Row(
            "One gene's prognosis in three cohorts", seconds(lambda: lab.gene_prognosis("AURKA")), target=0.2
        )
        signature = {"mine": datasets[2].expression.index[:100]}
        yield Row(
            "A signature of 100 genes in three cohorts, with 1,000 random sets",
            seconds(lambda: lab.prognosis(COHORTS, sets=signature, reuse=False).table),
        )
        if not shutil.which("Rscript"):
            raise Skip("needs R, with survival")
        ours = seconds(lambda: lab.prognosis(COHORTS, reuse=False).table, repeat=5)
        theirs = sum(coxph_seconds(dataset, bench.folder) for dataset in datasets)
        peer = f"a loop of R's coxph, timed on every {STRIDE}th gene"
        yield Row("Prognosis of every gene in UNC, Duke and SCAN-B", ours, peer, theirs, 100)
