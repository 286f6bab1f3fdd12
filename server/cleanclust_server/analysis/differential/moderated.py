"""The moderated t and F tests of a design's tested term, for each row."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc, stdtr

from cleanclust_server.analysis.differential.design import Design
from cleanclust_server.analysis.differential.least_squares import Fit, Rows, fit_rows, row_blocks, solve
from cleanclust_server.analysis.differential.moderation import shrink
from cleanclust_server.analysis.kernel import Floats, Ints
from cleanclust_server.analysis.work import Work

_ROUNDING = 1e-24


@dataclass(frozen=True)
class Moderated:
    """The matrix's `rows` that could be tested. `sd` is shrunken, and `df` includes the prior's."""

    rows: Ints
    fit: Fit
    sd: Floats
    df: Floats
    prior_df: float

    @property
    def t(self) -> Floats:
        """Rows x contrasts: each level against the reference, or the slope."""
        return self.fit.effects / self.fit.unit_errors / self.sd[:, None]

    @property
    def contrast_p(self) -> Floats:
        return np.asarray(2 * stdtr(self.df[:, None], -np.abs(self.t)))

    @property
    def f(self) -> Floats:
        return np.asarray(self.fit.explained / self.fit.effects.shape[1] / self.sd**2)

    @property
    def p(self) -> Floats:
        """Of the whole term."""
        return np.asarray(fdtrc(self.fit.effects.shape[1], self.df, self.f))

    @property
    def r2(self) -> Floats:
        """The term's share of the variance that the covariates leave."""
        return self.fit.explained / (self.fit.explained + self.fit.residual)


def moderated(rows: Rows, design: Design, work: Work, trend: bool = False) -> Moderated:
    """Rows are left out where the covariates explain them wholly, or too many of their values are missing."""
    fit = fit_rows(rows, design, work)
    varies = fit.explained + fit.residual > _ROUNDING * len(design.samples) * fit.mean**2
    tested = (fit.df > 0) & varies
    fit = Fit._make(column[tested] for column in fit)
    if not tested.any():
        return Moderated(rows.index[tested], fit, np.empty(0), np.empty(0), 0)
    variances, prior_df = shrink(fit.residual / fit.df, fit.df, fit.mean if trend else None)
    df = np.minimum(fit.df + prior_df, fit.df.sum()).astype(float)
    return Moderated(rows.index[tested], fit, np.sqrt(variances), df, prior_df)


def standard_effects(rows: Rows, design: Design, t: Floats, sd: Floats, work: Work) -> Floats:
    """Rows x (1 + residual df): `t`, then the residuals in a basis shared by all rows, over their `sd`.

    Weights and gaps give each row a residual space of its own. Its residuals are projected on the shared one,
    and scaled back to the row's variance.
    """
    from scipy.linalg import lapack, qr  # The tests themselves need not wait for it.

    model = np.column_stack([np.eye(design.blocks.max() + 1)[design.blocks], design.basis])
    (reflectors, scales), _ = qr(model, mode="raw")
    effects = np.empty((len(t), 1 + design.residual_df))
    effects[:, 0] = t

    def fill(block: range) -> None:
        fit, residuals = solve(design, *rows.read(block))
        rotated = lapack.dormqr("L", "T", reflectors, scales, residuals.T, 64 * len(block) + 4160)[0]
        own = rotated[model.shape[1] :].T
        variances = np.maximum((own**2).mean(axis=1), 1e-300)
        scale = np.sqrt(fit.residual / fit.df / variances) / sd[block.start : block.stop]
        effects[block.start : block.stop, 1:] = own * scale[:, None]

    work.map(fill, row_blocks(len(t), design))
    return effects
