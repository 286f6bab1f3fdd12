% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_prognosis}
\alias{cc_prognosis}
\title{Hazard ratios per standard deviation of genes or sets, in each cohort and pooled over them}
\description{
Hazard ratios per standard deviation of genes or sets, in each cohort and pooled over them.
}
\usage{
cc_prognosis(lab, datasets, ..., genes = NULL, sets = NULL, up = NULL, down = NULL,
  species = NULL, outcome = NULL, time = NULL, event = NULL, event_value = NULL,
  censored_value = NULL, patient = NULL, allow_missing_times = NULL, covariates = NULL,
  strata = NULL, follow_up = NULL, permutations = NULL, seed = NULL, wait = TRUE,
  reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{datasets}{The cohorts, which must have no patient in common.}
\item{...}{Not used: the arguments after it need their full names.}
\item{genes}{The genes to test, or ids of rows, of the first dataset's species. With neither genes nor sets, every row is.}
\item{sets}{Collections, as in hallmark or go:bp, or results that provide sets, such as CLEAN's modules. They may come from another dataset or species. Or a named list of your own: list(mine = genes), or with signs list(mine = list(up = genes, down = genes)) or list(mine = list(MKI67 = 1, ESR1 = -1)).}
\item{up}{The genes that raise the score of one more set, which is called signature.}
\item{down}{The genes that lower it.}
\item{species}{The species of the genes in your own sets. By default the first dataset's.}
\item{outcome}{The name that \verb{name_outcome} gave the outcome. By default the dataset's only one. Or a named list of such by dataset.}
\item{time}{The clinical column of follow-up times, or several, of which a sample takes the first that has a value. By default the column time. Or a named list of such by dataset.}
\item{event}{The clinical column that says which times are events. By default the column event. Or a named list of such by dataset.}
\item{event_value}{The values that mark an event. Needed unless the column is 0/1, true/false or as cBioPortal's 1:DECEASED. Or a named list of such by dataset.}
\item{censored_value}{The values that mark a censored time, where the column has several besides its events. Any other is then an unknown status. Or a named list of such by dataset.}
\item{patient}{The clinical column that names patients, or sample to count every sample. By default it is found from the table or from TCGA barcodes. Or a named list of such by dataset.}
\item{allow_missing_times}{Leave out samples with no time even where nearly all of them have one status. Or a named list of such by dataset.}
\item{covariates}{Clinical columns, or genes, to adjust each model for. Or a named list of such by dataset.}
\item{strata}{Clinical columns within whose values patients are compared, each stratum with a baseline hazard of its own. Or a named list of such by dataset.}
\item{follow_up}{Censor everyone at this time, in the unit of the time column. It is above 0. Or a named list of such by dataset.}
\item{permutations}{The random sets behind \verb{p_random}. With 0 there is none. It is at most 1,000,000. Default: 1000.}
\item{seed}{Seeds the random sets. Default: 0.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
Each cohort's fits and the pooled table. For sets, quote \verb{p_random}. See \code{\link{cleanclust_prognosis}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
risk <- cc_prognosis(lab, c("unc", "duke"), genes = c("AURKA"), time = "time", event = "event")
}
}
