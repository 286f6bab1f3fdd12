"""Every feature at three sizes through the client, and as a command on a server and on a local store."""

import shutil

import numpy as np
import pandas as pd

import cleanclust
from tests.servers import run_cli, serving

from .harness import Row, duration, seconds, shared

SIZES = ("small", "usual", "tenfold")


def write_cohorts(folder):
    """The leukaemia cohort (12,625 probes x 128), a corner of it, and ten noisy copies joined."""
    table = pd.read_csv(shared("cohorts/all.expression.tsv.gz"), sep="\t", index_col=0)
    clinical = pd.read_csv(shared("cohorts/all.clinical.tsv"), sep="\t", index_col=0, dtype={"sample": str})
    probes = pd.read_csv(shared("cohorts/hgu95av2.probes.tsv.gz"), sep="\t", index_col=0)

    def copies(frame, times):
        return pd.concat([frame, *(frame.rename(index=f"{{}}.{copy}".format) for copy in range(1, times))])

    large = copies(copies(table, 2).T, 5).T
    large = (large + np.random.default_rng(0).normal(0, 0.2, large.shape)).round(4)
    for size, frame in zip(SIZES, (table.iloc[:1200, ::3], table, large), strict=True):
        frame.to_csv(folder / f"{size}.tsv", sep="\t")
        copies(clinical, 5).loc[frame.columns].to_csv(folder / f"{size}.clinical.tsv", sep="\t")
    copies(probes, 2).to_csv(folder / "probes.tsv", sep="\t")


def second_cohort(lab, name, probes):
    """New samples with the dataset's covariance, as a validation refuses copies of the first cohort's."""
    first = lab.dataset(name)
    values = first.expression
    weights = np.random.default_rng(0).normal(0, values.shape[1] ** -0.5, (values.shape[1],) * 2)
    mixed = (values.sub(values.mean(axis=1), axis=0) @ weights).set_axis(values.columns, axis=1)
    lab.import_dataset(f"{name}-second", mixed, species="human", clinical=first.clinical, probes=probes)
    return f"{name}-second"


def features(lab, name, folder):
    """For each feature, its call and its command line."""
    table, clinical, probes = folder / f"{name}.tsv", folder / f"{name}.clinical.tsv", folder / "probes.tsv"

    def load():
        return lab.import_dataset(name, table, species="human", clinical=clinical, probes=probes)

    load()
    second = second_cohort(lab, name, probes)
    tree, groups = lab.cluster(name), lab.subtypes(name, k=4)
    scores, other = lab.clean(tree, "go"), lab.clean(lab.cluster(name, method="ward"), "go")
    genes, fresh, page = list(tree.ids[:300]), {"reuse": False}, folder / "page.html"
    outcome = {"time": "time", "event": "event", **fresh}
    return {
        "import": (load, f"import {name} {table} --species human --clinical {clinical} --probes {probes}"),
        "cluster": (lambda: lab.cluster(name, **fresh).linkage, f"cluster {name} --no-reuse"),
        "cluster, k-means": (
            lambda: lab.cluster(name, method="kmeans", k=20, **fresh).labels,
            f"cluster {name} --method kmeans -k 20 --no-reuse",
        ),
        "cluster, CSIMM of 20 sweeps": (
            lambda: lab.cluster(name, method="csimm", sweeps=20, **fresh).linkage,
            f"cluster {name} --method csimm --sweeps 20 --no-reuse",
        ),
        "clean": (lambda: lab.clean(tree, "go", **fresh).genes, f"clean {tree.id} --sets go --no-reuse"),
        "enrich": (
            lambda: lab.enrich(genes, "go", background=name).table,
            f"enrich {' '.join(genes)} --sets go --background {name}",
        ),
        "compare": (
            lambda: lab.compare([scores, other], **fresh).pairs,
            f"compare {scores.id} {other.id} --no-reuse",
        ),
        "informative genes": (
            lambda: lab.informative_genes(scores, label="lineage", **fresh),
            f"informative-genes {scores.id} --label lineage --no-reuse",
        ),
        "candidates": (lambda: lab.candidates(scores, **fresh).table, f"candidates {scores.id} --no-reuse"),
        "subtypes": (lambda: lab.subtypes(name, **fresh).labels, f"subtypes {name} --no-reuse"),
        "subtypes with the gap": (
            lambda: lab.subtypes(name, k="gap", **fresh).labels,
            f"subtypes {name} -k gap --no-reuse",
        ),
        "survival": (
            lambda: lab.survival(groups, **outcome).curves,
            f"survival {groups.id} --time time --event event --no-reuse",
        ),
        "sweep without gmm": (
            lambda: lab.sweep(name, k=4, counts=[1000, "1%", "poly"], **fresh).table,
            f"sweep {name} -k 4 --counts 1000,1%,poly --no-reuse",
        ),
        "markers": (
            lambda: lab.markers(groups, sets="go", **fresh).table,
            f"markers {groups.id} --sets go --no-reuse",
        ),
        "validate": (
            lambda: lab.validate(groups, second, **outcome).labels,
            f"validate {groups.id} {second} --no-reuse",
        ),
        "report": (lambda: lab.result(scores.id).report(page), f"report {scores.id} {page}"),
        "heat map as PNG": (
            lambda: lab.result(tree.id).plot(folder / "heat.png"),
            f"plot {tree.id} {folder / 'heat.png'}",
        ),
        "export as xlsx": (
            lambda: lab.result(scores.id).export(folder / "genes.xlsx", "genes"),
            f"export {scores.id} {folder / 'genes.xlsx'} --table genes",
        ),
        "TreeView files": (
            lambda: lab.result(scores.id).to_treeview(folder / "treeview"),
            f"treeview {scores.id} {folder / 'treeview'}",
        ),
    }


def measure(bench):
    write_cohorts(bench.folder)
    store, local = bench.new_store(), bench.new_store()
    with serving(store) as served, cleanclust.connect(served.address, token=served.token) as lab:
        lab.ingest_genes(shared("annotation/gene_info.gz"))
        lab.ingest_go(shared("annotation/go-basic.obo.gz"), shared("annotation/gene2go.gz"), species="human")
        small, usual, tenfold = (features(lab, size, bench.folder) for size in SIZES)
        shutil.move(lab.backup(bench.folder / "backup"), local)
        remote = {"CLEANCLUST_STORE": served.address, "CLEANCLUST_TOKEN": served.token}

        def once(action):
            return seconds(action, repeat=1, warm_up=False)

        def command(line, where):
            return duration(once(lambda: run_cli(*line.split(), env=where)))

        for feature, (call, line) in usual.items():
            smaller = seconds(small[feature][0], repeat=1)
            ours, larger = once(call), once(tenfold[feature][0])
            others = (
                f"small {duration(smaller)}, tenfold {duration(larger)}; command {command(line, remote)} "
                f"remote, {command(line, {'CLEANCLUST_STORE': str(local)})} local"
            )
            yield Row(f"{feature}, usual size ({others})", ours)
