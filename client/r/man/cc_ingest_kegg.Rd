% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_ingest_kegg}
\alias{cc_ingest_kegg}
\title{Load KEGG's pathways as the collection \verb{kegg}. KEGG is free for academic use only}
\description{
Load KEGG's pathways as the collection \verb{kegg}. KEGG is free for academic use only.
}
\usage{
cc_ingest_kegg(lab, replies = NULL, ..., species = NULL, organism = NULL, name = NULL,
  wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{replies}{Saved replies to link/pathway, list/pathway and conv/ncbi-geneid, in any order; only the first is required. Without any, the server asks KEGG.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{A common name, a scientific name or an NCBI taxon id. Default: human.}
\item{organism}{KEGG's code, such as ecb, for a species that is not known by name.}
\item{name}{The collection's name. Default: kegg.}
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
cc_ingest_kegg(lab, species = "mouse")
}
}
