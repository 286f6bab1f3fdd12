% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_sweep}
\alias{cc_sweep}
\title{Find subtypes by every ranking, count and method, test each, and correct for that search}
\description{
Find subtypes by every ranking, count and method, test each, and correct for that search.
}
\usage{
cc_sweep(lab, datasets, ..., k = NULL, outcomes = NULL, patient = NULL, rankings = NULL,
  counts = NULL, methods = NULL, fdr = NULL, gap_rule = NULL, permutations = NULL,
  seed = NULL, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{datasets}{The datasets.}
\item{...}{Not used: the arguments after it need their full names.}
\item{k}{As for \verb{subtypes}, or a named list of such by dataset.}
\item{outcomes}{A list, or a named list of lists by dataset. Each is a name, a pair of columns, or a named list.}
\item{patient}{As for \verb{survival}.}
\item{rankings}{The rankings to try. Each is sd, cv, cv_guided or poly. Default: sd, cv, cv_guided, poly.}
\item{counts}{The counts to try, each as for \verb{subtypes}. Default: 1000, 1\%, poly, gmm.}
\item{methods}{The methods to try. Each is kmeans, ward, average, complete or single. Default: kmeans, ward, average.}
\item{fdr}{Count the gmm genes at this false discovery rate, as the paper does, and not as the excess over chance. It is above 0 and below 1.}
\item{gap_rule}{How the gap statistic chooses k. With no \verb{k}, naming it means that the gap does choose. It is one_se or max. Default: one_se.}
\item{permutations}{The shuffles of each outcome behind \verb{p_adjusted}. It is at least 20 and at most 1,000,000. Default: 1000.}
\item{seed}{Seeds k-means, the choice of k and the shuffles. Default: 0.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
A row for each way that was tried. Quote its \verb{p_adjusted}. See \code{\link{cleanclust_sweep}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
found <- cc_sweep(lab, c("unc", "duke"), k = 3, outcomes = list(c("time", "event")))
}
}
