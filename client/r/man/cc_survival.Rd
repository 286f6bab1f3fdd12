% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_survival}
\alias{cc_survival}
\title{Kaplan-Meier curves, log-rank tests and a Cox model for groups of samples}
\description{
Kaplan-Meier curves, log-rank tests and a Cox model for groups of samples.
}
\usage{
cc_survival(lab, groups, ..., outcome = NULL, time = NULL, event = NULL, by = NULL,
  labels = NULL, event_value = NULL, censored_value = NULL, patient = NULL,
  allow_missing_times = NULL, covariates = NULL, reference = NULL, strata = NULL,
  follow_up = NULL, scores = NULL, wait = TRUE, reuse = NULL, pin = NULL,
  request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{groups}{A result that groups samples. Or a dataset, with \verb{by} or \verb{labels}, or with only \verb{covariates} for a model with no groups.}
\item{...}{Not used: the arguments after it need their full names.}
\item{outcome}{The name that \verb{name_outcome} gave the outcome. By default the dataset's only one.}
\item{time}{The clinical column of follow-up times, or several, of which a sample takes the first that has a value. By default the column time.}
\item{event}{The clinical column that says which times are events. By default the column event.}
\item{by}{The clinical column whose values are the groups, or a gene or score, whose thirds are.}
\item{labels}{Your own groups: each sample's id, and its group. Give a named vector or a named list by sample, or a file.}
\item{event_value}{The values that mark an event. Needed unless the column is 0/1, true/false or as cBioPortal's 1:DECEASED.}
\item{censored_value}{The values that mark a censored time, where the column has several besides its events. Any other is then an unknown status.}
\item{patient}{The clinical column that names patients, or sample to count every sample. By default it is found from the table or from TCGA barcodes.}
\item{allow_missing_times}{Leave out samples with no time even where nearly all of them have one status.}
\item{covariates}{Clinical columns, genes or scores for the Cox model. With no groups, they are all of it.}
\item{reference}{The group that hazard ratios are against. By default the largest that has an event.}
\item{strata}{Clinical columns within whose values patients are compared, each stratum with a baseline hazard of its own.}
\item{follow_up}{Censor everyone at this time, in the unit of the time column. It is above 0.}
\item{scores}{A dataset from \verb{score_samples}, whose rows \verb{covariates} and \verb{by} may name.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
The tests, the curves and the hazard ratios. Quote its \verb{logrank_p}. See \code{\link{cleanclust_survival}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
fit <- cc_survival(lab, groups, time = "time", event = "event", covariates = c("age"))
}
}
