% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_name_outcome}
\alias{cc_name_outcome}
\title{Store a dataset's next version with a named outcome, which tests then take by name or by default}
\description{
Store a dataset's next version with a named outcome, which tests then take by name or by default.
}
\usage{
cc_name_outcome(lab, dataset, name, ..., time = NULL, event = NULL, unit = NULL,
  event_value = NULL, censored_value = NULL, patient = NULL, allow_missing_times = NULL,
  wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{dataset}{A dataset's name, perhaps pinned: unc@2.}
\item{name}{What figures and reports call the outcome.}
\item{...}{Not used: the arguments after it need their full names.}
\item{time}{The clinical column of follow-up times, or several, of which a sample takes the first that has a value. By default the column time.}
\item{event}{The clinical column that says which times are events. By default the column event.}
\item{unit}{The unit of its times, such as months.}
\item{event_value}{The values that mark an event. Needed unless the column is 0/1, true/false or as cBioPortal's 1:DECEASED.}
\item{censored_value}{The values that mark a censored time, where the column has several besides its events. Any other is then an unknown status.}
\item{patient}{The clinical column that names patients, or sample to count every sample. By default it is found from the table or from TCGA barcodes.}
\item{allow_missing_times}{Leave out samples with no time even where nearly all of them have one status.}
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
cc_name_outcome(lab, "unc", "Relapse-free survival", time = "time", event = "event",
  unit = "months")
}
}
