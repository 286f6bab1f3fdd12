% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_prognosis}
\alias{cleanclust_prognosis}
\title{The members of Prognosis objects}
\description{
What \verb{prognosis} returns. Hazard ratios are per standard deviation, within each cohort.

It also has the members of \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$table}}{By id, pooled: \verb{cohorts}, \verb{hazard_ratio}, \verb{log_hr}, \verb{se}, \verb{p}, \verb{q}, \verb{tau2}, \verb{i2}, and more.

For sets, quote \verb{p_random}.}
\item{\code{x$cohorts}}{For each \verb{id} and \verb{dataset}: \verb{samples}, \verb{events}, \verb{log_hr}, \verb{se}, \verb{p}, \verb{ph_p}, and more.

\verb{added_concordance} is what the gene or score adds to the covariates' concordance, or to a half.}
\item{\code{x$thirds(id)}}{For each \verb{dataset} and \verb{group} (low, middle, high) of one gene or set: samples, events, median.}
\item{\code{x$curves(id)}}{The Kaplan-Meier steps of those thirds, as in a \verb{Survival}, for each \verb{dataset}.}
\item{\code{x$at_risk(id)}}{For each \verb{dataset}, \verb{group} and round \verb{time}: how many of those thirds are still followed.}
}
}
