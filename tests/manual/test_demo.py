"""The demo, and the commands `clean` and `enrich` on the store that it leaves."""

import io
import shutil
import subprocess
import sys

import pandas as pd
import pytest

import cleanclust
from cleanclust import demo
from tests.servers import run_cli

MITOSIS = ["AURKB", "BUB1", "CCNB1", "CDC20", "CENPE", "CENPF", "MAD2L1", "TTK"]
STORE = "--store=cleanclust-demo/demo.duckdb"
ENRICH = ["enrich", STORE, "--sets", "go"]


def run(folder, *arguments, text=""):
    return run_cli(*arguments, check=False, cwd=folder, input=text)


def table(done):
    assert done.returncode == 0, done.stderr
    return pd.read_csv(io.StringIO(done.stdout), sep="\t")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("demo")


@pytest.fixture(scope="module")
def printed(folder):
    done = run(folder, "demo")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def lab(folder, printed):
    with cleanclust.connect(folder / "cleanclust-demo/demo.duckdb") as lab:
        yield lab


def test_the_demo_names_the_processes_and_writes_reports(folder, printed):
    for finding in ("immune system process", "cell cycle (BUB1, CENPA, CEP55)", "log-rank p = 0.029"):
        assert finding in printed
    assert {"report.html", "subtypes.html"} <= {path.name for path in (folder / "cleanclust-demo").iterdir()}


def test_the_demo_ends_with_the_module_that_predicts_relapse(printed):
    story = " ".join(printed.partition("Which modules predict relapse")[2].split())
    assert "The proliferation module is cell cycle (BUB1, CENPA, CEP55)" in story
    assert "by 1.61 (1.16 to 2.24), and 1.6% of random sets" in story


def test_the_demos_data_is_under_3_mb():
    assert sum(path.stat().st_size for path in demo.DATA.iterdir()) < 3e6


def test_the_demo_leaves_a_labs_store_alone(tmp_path):
    done = run(tmp_path, "demo", "--store", "lab.duckdb")
    assert done.returncode and "a store of its own" in done.stderr and not list(tmp_path.iterdir())


def test_clean_clusters_a_dataset_or_takes_a_clustering(folder, lab):
    options = [STORE, "--sets", "go:bp,go:cc", "--cluster-size", "20", "--table", "genes"]
    genes = table(
        run(folder, "clean", "unc", "--top", "500", "--method", "ward", "--report", "r.html", *options)
    )
    tree = lab.cluster("unc", top=500, method="ward")
    expected = lab.clean(tree, ["go:bp", "go:cc"], cluster_size=(20, None)).genes
    assert genes["clean_q_go:cc"].tolist() == pytest.approx(expected["clean_q_go:cc"].tolist())
    assert (folder / "r.html").exists()
    assert table(run(folder, "clean", tree.id, *options)).equals(genes)
    assert "is clustered already" in run(folder, "clean", tree.id, "--top", "5", *options).stderr


@pytest.mark.parametrize(
    ("command", "spared"),
    [
        ("cluster unc", {"scipy.sparse", "scipy.special"}),
        ("subtypes unc -k 4", {"scipy.sparse", "scipy.special"}),
        ("clean unc --sets go:bp", {"scipy.optimize"}),
    ],
)
def test_a_small_command_loads_no_more_than_it_needs(folder, printed, tmp_path, command, spared):
    store = shutil.copy(folder / "cleanclust-demo/demo.duckdb", tmp_path)
    run_cli(*command.split(), "--no-reuse", "--store", store, env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.split()[-1] for line in (tmp_path / "demo.duckdb.log").read_text().splitlines()}
    assert "numba" in loaded
    # `scipy.sparse` itself is not listed where it comes by `from scipy import sparse`.
    assert not {".".join(name.split(".")[:2]) for name in loaded} & {*spared, "scipy.stats"}
    assert "numba.np.arrayobj" not in loaded, "numba's compiler was loaded, though all kernels are stored"
    assert not loaded & {"numpy.f2py.f2py2e", "charset_normalizer"}


def test_a_report_is_written_though_nobody_reads_the_notes(folder, printed):
    command = [sys.executable, "-m", "cleanclust", *f"clean unc --sets=go --report=r.html {STORE}".split()]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        process.stderr.close()
    assert process.returncode == 0
    assert (folder / "r.html").exists()


def test_enrich_takes_ids_and_files(folder, lab):
    expected = lab.enrich(MITOSIS, "go", background="unc").table["set_id"].tolist()
    assert table(run(folder, *ENRICH, "--background=unc", ",".join(MITOSIS)))["set_id"].tolist() == expected

    (folder / "all.txt").write_text("\n".join(lab.dataset("unc").expression.index))
    (folder / "a.csv").write_bytes(
        "\ufeffGene symbol,\r\n\r\n".encode() + "".join(f'"{g}",\r\n' for g in MITOSIS).encode()
    )
    found = table(run(folder, *ENRICH, "--background=all.txt", "a.csv", "-", text=" ".join(MITOSIS)))
    assert found.groupby("list")["set_id"].agg(list).to_dict() == {"a.csv": expected, "-": expected}


def test_enrich_refuses_a_table_whose_numbers_would_pass_for_ids(folder, lab):
    done = run(folder, *ENRICH, "--background=unc", "-", text="gene\tcount\nBUB1\t699\n")
    assert done.returncode and "there is more than one column" in done.stderr
