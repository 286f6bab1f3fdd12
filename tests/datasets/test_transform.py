import numpy as np
import pytest

from cleanclust.errors import InvalidInput
from cleanclust_server.analysis.expression.transform import transform


def transformed(rows, *options):
    values = np.array(rows, float)
    transform(values, *options)
    return values


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        ([[-3, 100, np.nan]], [None], [[-3, 100, np.nan]]),
        ([[-3, 5000]], ["none"], [[-3, 5000]]),
        ([[0, 1023, np.nan]], ["log2"], [[0, 10, np.nan]]),
        ([[-50, 7, np.nan]], ["log2", 1], [[1, 3, np.nan]]),
        (
            [[1, 0], [3, 20], [np.nan, 0]],
            ["log2_cpm"],
            np.log2([[250_001, 1], [750_001, 1_000_001], [np.nan, 1]]),
        ),
    ],
)
def test_transforms(rows, options, expected):
    np.testing.assert_allclose(transformed(rows, *options), expected, rtol=1e-15)


def test_quantile_normalisation_gives_ties_their_mean_rank():
    values = transformed([[5, 4, 3], [2, 1, 4], [3, 4, 6], [4, 2, 8]], "quantile")
    a, b, c, d = 2, 3, 14 / 3, 17 / 3  # the means of the sorted columns
    np.testing.assert_allclose(
        2**values - 1, [[d, (c + d) / 2, a], [a, a, b], [b, (c + d) / 2, c], [c, b, d]]
    )


def test_quantile_normalisation_stretches_a_sample_with_missing_values():
    values = transformed([[1, 10], [2, np.nan], [3, 30]], "quantile")
    np.testing.assert_allclose(2**values - 1, [[5.5, 5.5], [11, np.nan], [16.5, 16.5]])


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([[1, 100.5]], [None], "do not look logged.*counts"),
        ([[-999, 5]], [None], "stands for a missing value"),
        ([[-1, 500]], ["log2"], "floor"),
        ([[-1, 500]], ["quantile", -0.5], "floor of 0 or more"),
        ([[1, 5]], ["log2", 20], "below the largest value"),
        ([[1, 0], [2, 0]], ["log2_cpm"], "Sample number 2 has no counts"),
    ],
)
def test_refusals(rows, options, message):
    with pytest.raises(InvalidInput, match=message):
        transformed(rows, *options)
