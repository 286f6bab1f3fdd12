"""AnnData's `.h5ad` files, as anndata has written them since version 0.7."""

from typing import Any

import h5py
import pandas as pd
from scipy import sparse

from cleanclust.annotated import genes_by_samples, sample_fields
from cleanclust.errors import Error
from cleanclust_ingest.tabular.allowance import claim
from cleanclust_ingest.tabular.files import InputFile

_SPARSE = {"csr_matrix": sparse.csr_array, "csc_matrix": sparse.csc_array}


def read_h5ad(file: InputFile) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """The matrix as genes x samples, and what the file says of its samples."""
    try:
        with h5py.File(file.content(), "r") as root:
            if not {"X", "obs", "var"} <= set(root):
                raise file.error(
                    "this HDF5 file lacks AnnData's X, obs or var. Load it in Python and pass a DataFrame."
                )
            part = _Parts(file.name)
            obs, var = part.frame(part.get(root, "obs")), part.frame(part.get(root, "var"))
            claim(file.name, 24 * len(obs) * len(var))
            return genes_by_samples(part.matrix(part.get(root, "X"), (len(obs), len(var))), obs, var), (
                sample_fields(obs)
            )
    except Error:
        raise
    except (OSError, KeyError, ValueError, TypeError, AttributeError, IndexError, RuntimeError):
        raise file.error(
            "the .h5ad file is damaged, very old, or compressed by a plugin. Write it again with anndata."
        ) from None


class _Parts:
    def __init__(self, name: str) -> None:
        self._name = name

    def get(self, group: h5py.Group, key: str) -> Any:
        """HDF5 can point into other files, which an upload must not make the server read."""
        if "/" in key or not isinstance(group.get(key, getlink=True), h5py.HardLink):
            raise KeyError(key)
        return group[key]

    def array(self, data: h5py.Dataset) -> Any:
        if data.is_virtual or data.external:
            raise KeyError(data.name)
        is_text = h5py.check_string_dtype(data.dtype) is not None
        claim(self._name, data.nbytes + 80 * data.size * int(is_text))
        return data.asstr("utf-8")[()] if is_text else data[()]

    def matrix(self, element: Any, shape: tuple[int, int]) -> Any:
        if isinstance(element, h5py.Dataset):
            return self.array(element)
        arrays = tuple(self.array(self.get(element, key)) for key in ("data", "indices", "indptr"))
        matrix = _SPARSE[element.attrs["encoding-type"]](arrays, shape)
        matrix.check_format()  # SciPy trusts the indices
        return matrix

    def frame(self, group: h5py.Group) -> pd.DataFrame:
        columns = {name: self.column(group, name) for name in group.attrs["column-order"]}
        return pd.DataFrame(columns, pd.Index(self.column(group, group.attrs["_index"])))

    def column(self, group: h5py.Group, name: str) -> Any:
        element = group
        for key in name.split("/"):  # a slash in a column's name nests it
            element = self.get(element, key)
        if isinstance(element, h5py.Dataset):
            if "categories" not in element.attrs:
                return self.array(element)
            categories = self.column(self.get(group, "__categories"), name)  # anndata 0.7
            return pd.Categorical.from_codes(self.array(element), categories)
        if "codes" in element:
            return pd.Categorical.from_codes(
                self.column(element, "codes"), self.column(element, "categories")
            )
        values = pd.array(self.column(element, "values"))
        values[self.column(element, "mask")] = None
        return values
