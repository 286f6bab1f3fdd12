"""Any bytes give a result or one of our errors."""

import contextlib
import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cleanclust.errors import Error
from cleanclust_ingest.clinical.sample_join import join_clinical
from cleanclust_ingest.clinical.table import read_clinical
from cleanclust_ingest.expression.probes import probe_genes, read_probes
from cleanclust_ingest.expression.table import read_expression
from tests.datasets.saving import saved, zipped
from tests.datasets.test_expression import CLEAN, FORMS

SEEDS = [
    *(form.encode() if isinstance(form, str) else form for form in FORMS.values()),
    gzip.compress(CLEAN.encode()),
    zipped({"table": CLEAN}),
    CLEAN.encode("utf-16"),
    b"2 2 1\n# a b\n0 1\n",
    b"#numeric\n#x\n1 2\n",
    b"PATIENT_ID\tSAMPLE_ID\tt\np\tTP53\t1\np\tNA\t2\n",
    b"#1.3\n1\t2\t1\t1\nid\tsymbol\ta\tb\ndose\t\t1\t2\ng\tG\t1\t2\n",
    b"GID\tID\tNAME\tGWEIGHT\ta\nEWEIGHT\t\t\t\t1\nGENE1X\tg\tg\t1\t2\n",
    b"!Sample_geo_accession\tTP53\tNA\n!Sample_characteristics_ch1\tx: 1\ty\n!series_matrix_table_begin\n"
    b"ID_REF\tTP53\tNA\n1\t2\t3\n!series_matrix_table_end\n",
]
PIECES = [
    *'\t\t\n\n\r,; "#!^.-01e',
    "NA",
    "inf",
    "1.5",
    "gene",
    "entrez",
    "sample",
    "TP53",
    "é",
    "²",
    "\x1c",
    "\0",
]
scraps = st.lists(st.sampled_from(PIECES), max_size=40).map(lambda pieces: "".join(pieces).encode())


@st.composite
def damaged(draw):
    content = draw(st.sampled_from(SEEDS))
    for _ in range(draw(st.integers(1, 3))):
        at, length = draw(st.integers(0, len(content))), draw(st.integers(0, 12))
        patch = draw(st.binary(min_size=length, max_size=length) | scraps.map(lambda scrap: scrap[:4]))
        content = content[:at] + patch + content[at + length :]
    return content


def read_in_every_way(folder, content):
    file = saved(folder, content)
    for transpose in (None, True):
        with contextlib.suppress(Error):
            read = read_expression(file, transpose)
            assert read.values.shape == (len(set(read.ids)), len(set(read.samples)))
            assert read.values.size and not np.isinf(read.values).any()
    for by_position in (False, True):
        with contextlib.suppress(Error):
            frame, _ = join_clinical(["TP53", "NA"], [read_clinical(file)], by_position=by_position)
            assert list(frame.index) == ["TP53", "NA"]
    with contextlib.suppress(Error):
        assert "" not in probe_genes(read_probes(file))


@pytest.mark.parametrize("count", [250, pytest.param(6000, marks=pytest.mark.slow)])
def test_any_bytes_give_a_result_or_a_clear_error(tmp_path, count):
    check = given(st.binary() | scraps | damaged())(lambda content: read_in_every_way(tmp_path, content))
    settings(max_examples=count, derandomize=True, deadline=None, database=None)(check)()
