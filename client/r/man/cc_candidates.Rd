% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_candidates}
\alias{cc_candidates}
\title{Find the genes with a significant cwCLEAN and a CLEAN of 0 in each of one or more results}
\description{
Find the genes with a significant cwCLEAN and a CLEAN of 0 in each of one or more results.
}
\usage{
cc_candidates(lab, results, ..., threshold = NULL, wait = TRUE, reuse = NULL, pin = NULL,
  request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{results}{One or more CLEAN results. A candidate must be one in each.}
\item{...}{Not used: the arguments after it need their full names.}
\item{threshold}{Call a gene significant when its score is above this. By default it is when its permutation q is at most 0.05 or, if some result has no permutations, when it passes that result's \verb{max_q}. It is at least 0.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
Each candidate, with its module in each result. See \code{\link{cleanclust_candidates}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
found <- cc_candidates(lab, list(unc_scores, duke_scores))
}
}
