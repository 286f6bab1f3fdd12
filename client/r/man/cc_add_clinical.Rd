% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_add_clinical}
\alias{cc_add_clinical}
\title{Store a dataset with more clinical fields as its next version}
\description{
Store a dataset with more clinical fields as its next version.
}
\usage{
cc_add_clinical(lab, dataset, clinical, ..., clinical_by_position = FALSE,
  replace = FALSE, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{dataset}{A dataset's name, perhaps pinned: unc@2.}
\item{clinical}{Tables with a row for each sample or patient, or CLS files. A column replaces a stored one of its name.}
\item{...}{Not used: the arguments after it need their full names.}
\item{clinical_by_position}{A clinical table that names no sample has its rows in the order of the samples.}
\item{replace}{Leave out all the stored fields.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
The dataset's new version. See \code{\link{cleanclust_dataset}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
cc_add_clinical(lab, "unc", "follow_up.tsv")
}
}
