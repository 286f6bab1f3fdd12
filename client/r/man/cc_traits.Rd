% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_traits}
\alias{cc_traits}
\title{Test each module or score against each clinical column, with the model of \verb{differential}}
\description{
Test each module or score against each clinical column, with the model of \verb{differential}.
}
\usage{
cc_traits(lab, scores, ..., columns = NULL, covariates = NULL, categorical = NULL,
  patient = NULL, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{scores}{A CLEAN result, whose modules are scored in its dataset, or a dataset of scores.}
\item{...}{Not used: the arguments after it need their full names.}
\item{columns}{The clinical columns to test. By default all but ids and times to an event.}
\item{covariates}{Clinical columns to adjust for. In a paired design, name the column of the pairs.}
\item{categorical}{Clinical columns whose numbers are labels, not measurements.}
\item{patient}{The column that names each sample's patient, or \verb{sample} where all are independent. By default it is told from the columns' names, or TCGA barcodes.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
Each pair's share of variance, effect and test, strongest first. See \code{\link{cleanclust_traits}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
follows <- cc_traits(lab, scores, covariates = c("age"))
}
}
