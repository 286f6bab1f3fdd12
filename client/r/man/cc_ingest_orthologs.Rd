% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_ingest_orthologs}
\alias{cc_ingest_orthologs}
\title{Load NCBI's gene_orthologs, or download it, as the ortholog table \verb{orthologs}}
\description{
Load NCBI's gene_orthologs, or download it, as the ortholog table \verb{orthologs}.
}
\usage{
cc_ingest_orthologs(lab, file = NULL, ..., species = NULL, wait = TRUE, reuse = NULL,
  pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{file}{gene_orthologs. Without it, the server downloads the file.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{The species to keep. By default all that are known by name.}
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
cc_ingest_orthologs(lab, "gene_orthologs.gz", species = c("human", "mouse"))
}
}
