from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest

from cleanclust.errors import InvalidInput, NotApplicable
from cleanclust.views.colours import legends
from cleanclust.views.hierarchy import Hierarchy
from tests.servers import run_cli
from tests.views.names import FORMULA, MATHS, SCRIPT


def words(svg):
    return {"".join(text.itertext()) for text in ElementTree.parse(svg).iterfind(".//{*}text")}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["scores", "flat_scores", "groups", "fit", "sweep", "comparison"])
def test_every_figure_is_drawn_with_no_warning_and_leaves_matplotlib_as_it_was(name, request, tmp_path):
    result, before = request.getfixturevalue(name), dict(matplotlib.rcParams)
    for kind in result._view().figures:
        result.plot(tmp_path / "figure.svg", kind)
        assert len(words(tmp_path / "figure.svg")) > 5
    assert dict(matplotlib.rcParams) == before


@pytest.mark.parametrize(("suffix", "magic"), [("png", b"\x89PNG"), ("PDF", b"%PDF")])
def test_the_suffix_chooses_the_format(groups, tmp_path, suffix, magic):
    groups.plot(tmp_path / f"gap.{suffix}", "gap")
    assert (tmp_path / f"gap.{suffix}").read_bytes().startswith(magic)


def test_a_modules_heat_map_holds_its_values_under_its_names(scores, tmp_path):
    module = next(module for module in scores.modules.itertuples() if MATHS in module.genes)
    axes = scores.plot(tmp_path / "module.svg", node=module.node).axes[0]
    genes = [gene for gene in scores.clustering.genes.sort_values("position").index if gene in module.genes]
    columns = Hierarchy.from_linkage(scores.clustering.sample_linkage).order
    right = scores.clustering.matrix.loc[genes].iloc[:, columns]
    np.testing.assert_array_equal(axes.images[0].get_array().filled(np.nan), right)
    assert [label.get_text() for label in axes.get_yticklabels() if label.get_text()[0] == "g"] == [
        gene for gene in genes if gene[0] == "g"
    ]
    assert {MATHS, FORMULA, f"{SCRIPT[:13]}…{SCRIPT[-8:]}"} <= words(tmp_path / "module.svg")


def test_the_whole_heat_map_names_modules_and_chosen_genes(scores, tmp_path):
    texts = [text.get_text().replace("\n", " ") for text in scores.plot(genes=["g77", "g200"]).axes[0].texts]
    assert len(texts) == len(scores.modules) + 2
    assert {"g77", "g200", *scores.modules["label"][scores.modules["label"].str.match("process")]} <= set(
        texts
    )
    with pytest.raises(InvalidInput, match="'ESR1' is not among the rows"):
        scores.plot(genes="ESR1")


def test_the_stability_figures_show_their_tables(groups):
    above, below = groups.plot(kind="evidence").axes
    assert list(above.lines[1].get_ydata()) == list(groups.evidence["z"])
    assert list(below.lines[1].get_ydata()) == list(groups.evidence["ambiguity"])
    order = groups.samples.sort_values(["group", "stability"], ascending=[True, False]).index
    shown = groups.plot(kind="consensus").axes[0].images[0].get_array()
    np.testing.assert_array_equal(shown, groups.consensus.loc[order, order])
    bars = [patch.get_data().values for patch in groups.plot(kind="stability").axes[0].patches]
    np.testing.assert_array_equal(np.concatenate(bars), groups.samples["stability"][order])


def test_the_curves_and_the_risk_table_are_the_results(studio, tmp_path):
    fit = studio.survival("first", by=SCRIPT, time="time", event="event")
    curves, table = fit.plot(tmp_path / "km.svg").axes
    for line, group in zip(curves.lines[::2], fit.groups.index, strict=True):
        own = fit.curves[fit.curves["group"] == group]
        np.testing.assert_array_equal(line.get_xydata(), own[["time", "survival"]])
    for text in table.texts:
        moment, row = text.get_position()
        own = fit.samples[fit.samples["group"] == fit.groups.index[row]]
        assert int(text.get_text()) == (own["time"] >= moment).sum()
    assert {MATHS, FORMULA, SCRIPT} <= words(tmp_path / "km.svg")
    assert fit.plot(kind="hazards").axes[0].lines[0].get_xdata() == fit.hazard_ratios["hazard_ratio"].tolist()


def test_dots_and_the_pair_roc_show_their_tables(studio, scores):
    found = studio.enrich(scores.modules["genes"].iloc[0], sets=["terms", "paths"], background="first")
    dots = found.plot(top=3).axes[0].collections[-1]
    assert dots.get_offsets()[:, 0].tolist() == found.table["score"].head(3).tolist()
    informative = studio.informative_genes([scores], label=SCRIPT)
    first = informative.roc.query("list == 'all'")[["false_pairs", "true_pairs"]]
    assert informative.plot().axes[0].lines[0].get_xydata().tolist() == sorted(first.to_numpy().tolist())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "km"}, "'km' is not one of heatmap, dots"),
        ({"path": "a.bmp"}, r"does not end in one of \.png"),
        ({"colour": "red"}, "no option 'colour'. It takes node"),
        ({"node": 5}, "numbered from 300 to 598"),
        ({"tracks": ["stage"]}, "'stage' is not a clinical column"),
        ({"measure": "best"}, "not one of clean, cwclean"),
        ({"limit": 0}, "not above 0"),
        ({"kind": "dots", "top": 0}, "from 1 to 100"),
    ],
)
def test_a_wrong_option_is_named_with_the_right_ones(scores, options, message):
    with pytest.raises(InvalidInput, match=message):
        scores.plot(**options)


def test_a_figure_that_the_result_cannot_give_says_what_would(studio):
    groups = studio.subtypes("first", count=1, k=2, method="kmeans")
    assert groups.plot().axes[0].images[0].get_array().shape == (1, 40)
    for kind, remedy in ("gap", 'k="gap"'), ("dendrogram", '"ward"'), ("consensus", "stability=True"):
        with pytest.raises(NotApplicable, match=remedy):
            groups.plot(kind=kind)


def test_the_commands_write_each_view(scores, store, tmp_path):
    for command in "report", "plot a.svg --kind dots --top 2", "export a.tsv --table nodes", "treeview tv":
        verb, *rest = command.split()
        run_cli("--store", store, verb, scores.id, *rest, cwd=tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {f"{scores.id}.html", "a.svg", "a.tsv", "tv"}
    assert (tmp_path / "a.tsv").read_text().count("\n") == len(scores.nodes) + 1


def test_a_result_offers_just_the_figures_that_it_can_draw(studio):
    fixed, overview = studio.subtypes("first", count=60, k=2), studio.overview("first")
    assert fixed._view().own_figures() == ["heatmap", "spread"]
    for result in (fixed, overview):
        view = result._view()
        for kind in set(view.figures) - set(view.own_figures()):
            with pytest.raises(NotApplicable):
                result.plot(kind=kind)
    assert overview._view().own_figures() == ["components", "associations", "distances"]
    assert overview._view().page().finding.endswith(".")


def test_legends_list_levels_in_natural_order():
    table = pd.DataFrame({"batch": ["b10", "b2", "b1"] * 2, "risk": ["high", "low", "medium"] * 2})
    found = {name: list(levels) for name, levels in legends(table).items()}
    assert found == {"batch": ["b1", "b2", "b10"], "risk": ["low", "medium", "high"]}
