% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_name_groups}
\alias{cc_name_groups}
\title{Give groups names, which their figures and all later analyses use}
\description{
Give groups names, which their figures and all later analyses use.
}
\usage{
cc_name_groups(lab, groups, names, ..., wait = TRUE, reuse = NULL, pin = NULL,
  request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{groups}{A result that groups samples.}
\item{names}{Each group's number or present name, with its new name. The others keep theirs.}
\item{...}{Not used: the arguments after it need their full names.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
A copy of the result, of the same class. The original stays as it is. See \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
named <- cc_name_groups(lab, "latest", list("1" = "luminal", "2" = "basal"))
}
}
