% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_ingest_genes}
\alias{cc_ingest_genes}
\title{Load NCBI's gene_info, and its gene_history for retired ids}
\description{
Load NCBI's gene_info, and its gene_history for retired ids. With no \verb{gene_info}, download both.
}
\usage{
cc_ingest_genes(lab, gene_info = NULL, ..., history = NULL, species = NULL, wait = TRUE,
  reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{gene_info}{NCBI's gene_info. Without it, the server downloads this file and the history.}
\item{...}{Not used: the arguments after it need their full names.}
\item{history}{NCBI's gene_history, through which retired ids map.}
\item{species}{The species to load. By default each of the file's, or human for a download.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
The release, or for several species a list of them. See \code{\link{cleanclust_release}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
cc_ingest_genes(lab, "Homo_sapiens.gene_info.gz")
}
}
