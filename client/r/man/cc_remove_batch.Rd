% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_remove_batch}
\alias{cc_remove_batch}
\title{Store a dataset as \verb{name}, with the differences between its batches removed by ComBat}
\description{
Store a dataset as \verb{name}, with the differences between its batches removed by ComBat.
}
\usage{
cc_remove_batch(lab, dataset, ..., name, batch, keep = NULL, wait = TRUE, reuse = NULL,
  pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{dataset}{A dataset's name, perhaps pinned: unc@2.}
\item{...}{Not used: the arguments after it need their full names.}
\item{name}{The new dataset's name.}
\item{batch}{The clinical column of each sample's batch.}
\item{keep}{Clinical columns whose effects must stay, such as the condition under study.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
The adjusted dataset. Tests on it fit the values from before, with the batch as a covariate. See \code{\link{cleanclust_dataset}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
cc_remove_batch(lab, "lcl", batch = "study", keep = c("sex"), name = "lcl_adjusted")
}
}
