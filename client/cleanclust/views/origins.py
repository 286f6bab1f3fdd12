"""How a dataset came to be, in the words of a methods section."""

from cleanclust.results.dataset import Dataset


def origin(dataset: Dataset) -> str:
    """The sentences for one dataset, without those for its parents."""
    size = "{rows:,} rows and {samples:,} samples".format_map(dataset.summary)
    return f"The dataset {dataset.label} has {size}."
