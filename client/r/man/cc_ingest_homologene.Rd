% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_ingest_homologene}
\alias{cc_ingest_homologene}
\title{Load homologene.data, or download it, as the ortholog table \verb{homologene}}
\description{
Load homologene.data, or download it, as the ortholog table \verb{homologene}.
}
\usage{
cc_ingest_homologene(lab, file = NULL, ..., wait = TRUE, reuse = NULL, pin = NULL,
  request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{file}{homologene.data. Without it, the server downloads the last build.}
\item{...}{Not used: the arguments after it need their full names.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
The release. See \code{\link{cleanclust_release}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
cc_ingest_homologene(lab, "homologene.data")
}
}
