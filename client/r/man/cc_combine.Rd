% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_combine}
\alias{cc_combine}
\title{Store datasets of one species as the one dataset \verb{name}, on the genes that they share}
\description{
Store datasets of one species as the one dataset \verb{name}, on the genes that they share.
}
\usage{
cc_combine(lab, datasets, ..., name, column = NULL, standardise = FALSE, wait = TRUE,
  reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{datasets}{Two or more datasets of one species. The rows keep the first one's ids.}
\item{...}{Not used: the arguments after it need their full names.}
\item{name}{The new dataset's name.}
\item{column}{The name of the new clinical column that holds each sample's dataset. Default: source.}
\item{standardise}{Standardise each gene within each dataset first. Needed for datasets on different scales.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
The combined dataset, with each sample's dataset in the clinical column \verb{source}. See \code{\link{cleanclust_dataset}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
both <- cc_combine(lab, c("unc", "duke"), standardise = TRUE, name = "breast")
}
}
