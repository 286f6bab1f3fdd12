"""Saves a tiny store of the current format, with what it must read back as, for the migration tests."""

import json
import lzma
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import cleanclust

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests import annotation_files as files
from tests import regulation, small_lab
from tests.store.contents import SAMPLES, attributes, contents, records

GENES, PATIENTS = 120, 24
SITE = "TGACGTCATGCA"


def cohort(seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    arm = np.arange(PATIENTS) % 2
    table = small_lab.expression(seed, GENES, PATIENTS)
    table.iloc[:20] += 5 * arm
    clinical = small_lab.clinical(PATIENTS).assign(
        arm=np.array(["a", "b"])[arm], age=40 + np.arange(PATIENTS)
    )
    return table.round(), clinical


def load_annotation(lab: cleanclust.Lab, folder: Path) -> None:
    def saved(name: str, rows: list[tuple[object, ...]]) -> Path:
        return files.saved(folder, name, files.tabbed(*rows))

    genes = range(GENES)
    lab.ingest_genes(saved("gene_info", [files.gene_row(9606, 100 + i, f"g{i}") for i in genes]))
    lab.ingest_homologene(saved("homologene", [(1, 9606, 100, "g0"), (1, 10090, 900, "G0")]))
    lab.ingest_orthologs(files.saved(folder, "gene_orthologs", files.GENE_ORTHOLOGS.replace("7157", "100")))
    lab.ingest_go(
        ontology=files.saved(folder, "go.obo", files.OBO),
        annotations=saved(
            "gene2go", [files.gene2go_row(100 + i, f"GO:000000{2 + i // 20}") for i in range(40)]
        ),
        species="human",
    )
    links = saved("links", [(f"hsa:{100 + i}", "path:hsa04110") for i in range(20)])
    lab.ingest_kegg([links, saved("pathways", [("hsa04110", "Cell cycle - Homo sapiens (human)")])])
    promoters = regulation.random_promoters(GENES, 100)
    promoters[:15] = [regulation.planted(promoter, SITE, 10) for promoter in promoters[:15]]
    lab.ingest_transfac(
        files.saved(folder, "matrices", regulation.transfac_text({"ONE": SITE})),
        files.saved(folder, "promoters.fa", "".join(f">g{i}\n{promoters[i]}\n" for i in genes)),
    )


def study_genes(lab: cleanclust.Lab) -> None:
    scoring = {"sets": ["small"], "permutations": 20}
    tree = lab.cluster("small")
    scores = [lab.clean(tree, **scoring), lab.clean(lab.cluster("other"), **scoring)]
    lab.clean(lab.cluster("small", method="csimm", sweeps=40, burn_in=10, top=60), **scoring)
    lab.cluster("small", method="csimm", contexts="arm", sweeps=40, burn_in=10, top=40)
    lab.clean(lab.cluster("small", method="kmeans", k=5), sets=["small", "go"], permutations=0)
    lab.import_clustering("small", labels={f"g{i}": f"block {i // 20}" for i in range(GENES)})
    lab.import_clustering("small", linkage=tree.linkage, ids=tree.read("genes")["id"])
    lab.compare(scores)
    lab.rank_clusterings(["small", "other"], methods=["pearson"], **scoring)
    lab.informative_genes(scores, label="arm")
    lab.candidates(scores)


def study_patients(lab: cleanclust.Lab) -> None:
    lab.select_genes("small", count=30)
    groups = lab.subtypes("small", count=40, k=2)
    lab.subtypes("small", count=20, k="gap", method="ward")
    lab.markers(groups, sets=["small"])
    lab.survival(groups, covariates=["age"])
    lab.survival("small", by="arm")
    lab.survival("small", labels={f"s{i}": "xyz"[i % 3] for i in range(PATIENTS)})
    lab.survival(lab.validate(groups, "other", time="time", event="event"))
    lab.validate(groups, "other", assign_only=True)
    lab.sweep("small", k=2, rankings=["sd"], counts=[20, 40], methods=["ward"], permutations=50)


def study_conditions(lab: cleanclust.Lab) -> None:
    lab.import_dataset(
        "counts", 2 ** cohort(2)[0].clip(0, 12), species="human", clinical=cohort(2)[1], transform="counts"
    )
    lab.overview("counts")
    lab.gsea(lab.differential("counts", by="arm", reference="a"), ["small"])
    lab.subset("small", name="young", where="age < 56")
    lab.remove_batch("small", name="adjusted", batch="arm")
    levels = lab.score_samples("small", ["small"], name="levels")
    lab.traits(levels)
    lab.prognosis(["small"])
    lab.label(lab.name_groups(lab.subtypes("small", count=20, k=2), {1: "low", 2: "high"}), "named")


def leave_loose_ends(admin: cleanclust.Lab, ana: cleanclust.Lab, ben: cleanclust.Lab) -> None:
    """Names that differ in a space, a failed job, a deleted dataset, and a name that two tokens have had."""
    for seed, name in enumerate(["brca", "brca "]):
        ana.import_dataset(name, small_lab.expression(seed, 10, 4).round(), species="human")
    births = pd.DataFrame(
        {"dob": "1961-07-23", "event": 1, "arm": ["a", "b"] * 2}, [f"PT-{i}" for i in "ABCD"]
    )
    table = small_lab.expression(0, 10, 4).round().set_axis(births.index, axis=1)
    ana.import_dataset("private", table, species="human", clinical=births)
    with suppress(cleanclust.InvalidInput):
        ana.survival("private", by="arm", time="dob")
    ana.delete("private", confirm=True)
    with suppress(cleanclust.Error):
        ben.survival("other", by="age", time="arm")
    admin.revoke_token("ben")
    admin.create_token("ben")


with (
    TemporaryDirectory() as folder,
    cleanclust.connect(store := Path(folder, "lab.duckdb")) as owner,
    # Named tokens keep this machine's user out of the sample.
    cleanclust.connect(store, token=owner.create_token("maker", role="admin")) as admin,
    cleanclust.connect(store, token=owner.create_token("ana")) as ana,
    cleanclust.connect(store, token=owner.create_token("ben")) as ben,
):
    load_annotation(admin, Path(folder))
    sets = {f"set{start}": [f"g{i}" for i in range(start, start + 20)] for start in range(0, GENES - 10, 10)}
    ana.import_sets("small", sets, species="human")
    table, clinical = cohort(0)
    ana.import_dataset("small", table, species="human", clinical=clinical.drop(columns="age"))
    ana.add_clinical("small", clinical[["age"]])
    table, clinical = cohort(1)
    ben.import_dataset("other", table, species="human", clinical=clinical)
    study_genes(ana)
    study_patients(ben)
    study_conditions(ana)
    leave_loose_ends(admin, ana, ben)

    name = f"format{admin.status()['store_format']}"
    offered = {type(record).__name__: " ".join(attributes(record)) for record in records(admin)}
    expected = {"contents": contents(admin), "attributes": offered}
    (SAMPLES / f"{name}.json").write_text(json.dumps(expected, indent=1) + "\n")
    (SAMPLES / f"{name}.xz").write_bytes(lzma.compress(admin.backup(Path(folder, "backup")).read_bytes()))
