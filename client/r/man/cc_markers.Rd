% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_markers}
\alias{cc_markers}
\title{Each group's genes against all other samples, by effect size}
\description{
Each group's genes against all other samples, by effect size.
}
\usage{
cc_markers(lab, groups, ..., by = NULL, labels = NULL, top = NULL, direction = NULL,
  sets = NULL, max_q = NULL, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{groups}{A result that groups samples. Or a dataset, with \verb{by} or \verb{labels}.}
\item{...}{Not used: the arguments after it need their full names.}
\item{by}{The clinical column whose values are the groups, or a gene or score, whose thirds are.}
\item{labels}{Your own groups: each sample's id, and its group. Give a named vector or a named list by sample, or a file.}
\item{top}{The most markers of one group. It is at least 1. Default: 100.}
\item{direction}{Whether markers are higher or lower in their group. It is up or down. Default: up.}
\item{sets}{Collections in which to look for sets that are enriched in each group's markers.}
\item{max_q}{List only the sets with q under this; 1 gives every eligible set. It is above 0 and at most 1. Default: 0.1.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
Each group's markers, best first, and with \verb{sets} the sets that are enriched in them. See \code{\link{cleanclust_markers}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
markers <- cc_markers(lab, "unc", by = "er", sets = c("go:bp"))
}
}
