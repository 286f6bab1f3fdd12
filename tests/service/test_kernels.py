"""Kernels that one process stored, as the next one uses them."""

import sys

from tests.servers import run

KERNELS = """
import numpy as np
from cleanclust_server.analysis.kernel import kernel

@kernel()
def excess(values):
    if not len(values):
        raise ValueError("no values")
    return values - values.min()

@kernel()
def doubled(values):
    return 2 * excess(values)
"""
USE = """
import sys, numpy as np, pytest, sample
for name in sys.argv[1:]:
    function = getattr(sample, name)
    pytest.raises(ValueError, function, np.ones(0, int)).match("no values")
    print(function(np.array([2, 3, 1])), "stored" if function.stats.cache_hits else "compiled")
"""


def test_a_stored_kernel_runs_and_can_be_compiled_into_another(tmp_path):
    (tmp_path / "sample.py").write_text(KERNELS)

    def used(*names):
        done = run(sys.executable, "-c", USE, *names, cwd=tmp_path, env={"NUMBA_CACHE_DIR": str(tmp_path)})
        return done.stdout.splitlines()

    assert used("excess") == ["[1 2 0] compiled"]
    assert used("excess", "doubled") == ["[1 2 0] stored", "[2 4 0] compiled"]
    assert used("doubled", "excess") == ["[2 4 0] stored", "[1 2 0] stored"]
