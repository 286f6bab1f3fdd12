import subprocess

import numpy as np
import pandas as pd
import pytest

from tests.r_packages import need_r
from tests.servers import run_cli
from tests.shared import shared

# RPS4Y1, CYorf15A, TMSB4Y, EIF1AY and RPS4Y2
ON_Y = ["ENSG00000129824", "ENSG00000099749", "ENSG00000154620", "ENSG00000198692", "ENSG00000157828"]


def agrees(table, reference):
    if isinstance(reference, str):
        reference = pd.read_csv(shared(f"reference/{reference}.tsv.gz"), sep="\t", index_col=0)
    assert set(table.index) == set(reference.index)
    for name, theirs in reference.items():
        ours = table[name][reference.index]
        if name in ("p", "q"):
            ours, theirs = np.log(ours), np.log(theirs)
        np.testing.assert_allclose(ours, theirs, atol=1e-4, err_msg=name)


def test_airway_equals_voom_and_its_known_genes_rise(dex):
    agrees(dex.table, "airway.voom")
    assert (dex.summary["tested"], dex.summary["significant"]) == (16_860, 5_170)
    known = dex.table.loc[dex.up].set_index("symbol").loc[["CRISPLD2", "SPARCL1"]]
    assert (known["log2_fold"] > 2).all()


def test_lcl_equals_voom_and_its_first_genes_are_on_y(human_lab, lcl):
    changed = human_lab.differential(lcl, by="sex", covariates="study")
    agrees(changed.table, "lcl.voom")
    assert changed.table.index[:5].tolist() == ON_Y
    adjusted = human_lab.remove_batch(lcl, batch="study", keep=["sex"], name="changes-lcl-adjusted")
    again = human_lab.differential(adjusted, by="sex")
    pd.testing.assert_frame_equal(again.table, changed.table)
    assert "Nygaard" in again.methods()


def test_scanb_equals_limma_with_its_trend(human_lab, scanb):
    agrees(human_lab.differential(scanb, by="er", covariates=["age"]).table, "scanb.limma")


def test_the_changed_genes_are_enriched_against_the_tested_ones(human_lab, human_store, airway, dex):
    tested = dex.table["gene_id"].dropna()
    by_hand = human_lab.enrich(
        tested[tested.index.isin(dex.up)].tolist(), "go:bp", background=tested.tolist()
    )
    found = human_lab.enrich(dex.up, "go:bp")
    assert found.summary["background"] == tested.nunique() < airway.genes["gene_id"].nunique()
    assert len(found.table) > 50
    pd.testing.assert_frame_equal(found.table[["set_id", "p"]], by_hand.table[["set_id", "p"]])
    whole, halves = human_lab.enrich(dex, "go:bp"), human_lab.enrich_many([dex.up, dex.down], "go:bp")
    assert whole.summary["background"] == halves.summary["background"] == tested.nunique()
    assert whole.read("lists")["given"].tolist() == [5_170]
    printed = run_cli("--store", human_store, "enrich", dex.id, "--direction", "up", "--sets", "go:bp").stdout
    assert [line.split("\t")[1] for line in printed.splitlines()[1:]] == found.table["set_id"].tolist()


def test_a_gene_knows_where_it_changed(human_lab, dex):
    known = human_lab.gene("CRISPLD2", species="human").results.set_index("result").loc[dex.id]
    assert known[["what", "detail"]].tolist() == ["changed", "dex: treated vs control"]
    assert known["value"] == dex.table.set_index("symbol")["log2_fold"]["CRISPLD2"]


def test_the_effects_of_counts_have_each_genes_own_variance(dex):
    effects, table, prior = dex.read("effects"), dex.table, dex.summary["prior_df"]
    assert effects.shape == (16_860, 4)
    assert effects["t"].equals(table["t"])
    # With weights the prior variance is one number, so each gene's own follows from its shrunken one.
    own = (effects.iloc[:, 1:] ** 2).sum(axis=1) * table["sd"] ** 2
    assert np.ptp((table["sd"] ** 2 * (3 + prior) - own) / prior) < 1e-9


@pytest.mark.slow
def test_many_modules_of_lcl_follow_the_study_until_it_is_removed(human_lab, lcl):
    modules = human_lab.clean(human_lab.cluster(lcl, top=4000), sets=["go:bp"])
    follows = human_lab.traits(modules)
    strongest = follows.strongest
    assert len(strongest) == len(modules.modules) > 3
    assert ((strongest["column"] == "study") & (strongest["q"] < 0.05)).mean() > 0.5
    assert strongest["r2"].max() > 0.3
    assert "most closely study (" in follows._view().finding
    adjusted = human_lab.remove_batch(lcl, batch="study", keep=["sex"], name="changes-lcl-traits")
    after = human_lab.traits(human_lab.score_samples(adjusted, sets=modules))
    assert set(after.table["column"]) == {"sex"}


LIMMA = """
suppressMessages(library(limma)); a <- commandArgs(TRUE)
y <- as.matrix(read.csv(a[1], row.names = 1)); s <- read.csv(a[2])
fit <- eBayes(suppressWarnings(lmFit(y, model.matrix(as.formula(a[3]), s))), trend = TRUE)
at <- grep(a[4], colnames(fit)); top <- topTable(fit, at, Inf)
write.csv(data.frame(top[if (length(at) > 1) "F" else "t"], p = top$P.Value, q = top$adj.P.Val), a[5])
"""


@pytest.mark.slow
@pytest.mark.parametrize(("by", "gaps"), [("subtype", 0), ("age", 0), ("age", 0.1), ("er", 0.1)])
def test_several_levels_numbers_and_gaps_equal_limma(human_lab, scanb, tmp_path, by, gaps):
    need_r("limma")
    values, clinical = scanb.expression.iloc[:2000, ::8], scanb.clinical.iloc[::8]
    values = values.mask(np.random.default_rng(0).random(values.shape) < gaps)
    values = values[values.std(axis=1) > 0]
    files = [tmp_path / f"{name}.csv" for name in ("values", "clinical", "limma")]
    values.to_csv(files[0])
    clinical.to_csv(files[1])
    subprocess.run(["Rscript", "-e", LIMMA, *files[:2], f"~ time + {by}", f"^{by}", files[2]], check=True)
    part = human_lab.import_dataset("changes-part", values, species="human", clinical=clinical)
    agrees(human_lab.differential(part, by=by, covariates="time").table, pd.read_csv(files[2], index_col=0))
