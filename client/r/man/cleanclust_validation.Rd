% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_validation}
\alias{cleanclust_validation}
\title{The members of Validation objects}
\description{
What \verb{validate} returns. Quote \verb{fit_p} and \verb{outcome_p}.

\verb{samples} has each one's best \verb{correlation} with a centroid, and its \verb{margin} over the next best. The label of a sample that fits no group is missing.

It also has the members of \code{\link{cleanclust_grouped}}, \code{\link{cleanclust_described}}, \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$fit_p}}{Whether the second cohort fits these centroids better than those of shuffled labels.}
\item{\code{x$outcome_p}}{Whether they tell outcomes apart better. NULL with no outcome, or too few samples classified.}
\item{\code{x$held}}{Whether \verb{fit_p} is at most 0.05, with half of the samples classified and a strong enough fit.}
\item{\code{x$verdict}}{As its name says.}
\item{\code{x$genes}}{By id in the first cohort: \verb{gene_id}, \verb{symbol}, and the \verb{matched} row of the second.}
\item{\code{x$survival}}{The test of the groups in the second cohort, where it has an outcome and enough are classified.}
}
}
