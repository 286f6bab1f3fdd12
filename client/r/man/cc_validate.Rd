% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_validate}
\alias{cc_validate}
\title{Assign the samples of a second cohort to \verb{groups} by nearest centroid, and test survival there}
\description{
Assign the samples of a second cohort to \verb{groups} by nearest centroid, and test survival there.
}
\usage{
cc_validate(lab, groups, dataset, ..., outcome = NULL, time = NULL, event = NULL,
  event_value = NULL, censored_value = NULL, patient = NULL, allow_missing_times = NULL,
  covariates = NULL, reference = NULL, assign_only = NULL, standardise = NULL,
  seed = NULL, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{groups}{The subtypes of the first cohort.}
\item{dataset}{The second cohort.}
\item{...}{Not used: the arguments after it need their full names.}
\item{outcome}{The name that \verb{name_outcome} gave the outcome. By default the dataset's only one.}
\item{time}{The clinical column of follow-up times, or several, of which a sample takes the first that has a value. By default the column time.}
\item{event}{The clinical column that says which times are events. By default the column event.}
\item{event_value}{The values that mark an event. Needed unless the column is 0/1, true/false or as cBioPortal's 1:DECEASED.}
\item{censored_value}{The values that mark a censored time, where the column has several besides its events. Any other is then an unknown status.}
\item{patient}{The clinical column that names patients, or sample to count every sample. By default it is found from the table or from TCGA barcodes.}
\item{allow_missing_times}{Leave out samples with no time even where nearly all of them have one status.}
\item{covariates}{Clinical columns, genes or scores for the Cox model. With no groups, they are all of it.}
\item{reference}{The group that hazard ratios are against. By default the first cohort's.}
\item{assign_only}{Leave out the test of survival.}
\item{standardise}{For a subset, which has a mix of samples like the first cohort's: its parent, or the subset itself. Genes are standardised within that one. It is parent or self.}
\item{seed}{Seeds the shuffles behind \verb{fit_p} and \verb{outcome_p}. Default: 0.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
Each sample's group, if it fits one. Quote its \verb{fit_p} and \verb{outcome_p}. See \code{\link{cleanclust_validation}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
check <- cc_validate(lab, groups, "duke", time = "time", event = "event")
}
}
