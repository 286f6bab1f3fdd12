% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_overview}
\alias{cc_overview}
\title{Take a first look at a dataset's samples}
\description{
Take a first look at a dataset's samples.
}
\usage{
cc_overview(lab, dataset, ..., top = NULL, components = NULL, wait = TRUE, reuse = NULL,
  pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{dataset}{A dataset's name, perhaps pinned: unc@2.}
\item{...}{Not used: the arguments after it need their full names.}
\item{top}{How many of the most variable rows to use. It is at least 3 and at most 5,000. Default: 2000.}
\item{components}{How many principal components to keep and test, where the samples allow so many. It is at least 2 and at most 50. Default: 10.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
Its principal components against each clinical column, library sizes, outliers and near copies. See \code{\link{cleanclust_overview}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
cc_overview(lab, "lcl")$report("lcl.html")
}
}
