% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_ingest_go}
\alias{cc_ingest_go}
\title{Load the Gene Ontology as the collection \verb{go}, with the parts \verb{go:bp}, \verb{go:mf} and \verb{go:cc}}
\description{
Load the Gene Ontology as the collection \verb{go}, with the parts \verb{go:bp}, \verb{go:mf} and \verb{go:cc}.
}
\usage{
cc_ingest_go(lab, ontology = NULL, annotations = NULL, ..., species = NULL,
  evidence = NULL, exclude_evidence = NULL, regulates = NULL, name = NULL, wait = TRUE,
  reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{ontology}{The ontology in OBO format. Without it, the server downloads go-basic.obo.}
\item{annotations}{NCBI's gene2go, or GAF 2.x. Without it, the server downloads gene2go.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{One or more species, which share one download. Default: human.}
\item{evidence}{Keep only these evidence codes; experimental stands for all of that kind.}
\item{exclude_evidence}{Leave out these evidence codes, such as IEA.}
\item{regulates}{Follow the three regulates relations as well as is_a and part_of, as Bioconductor does.}
\item{name}{The collection's name. Default: go.}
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
cc_ingest_go(lab, "go-basic.obo", "gene2go.gz", exclude_evidence = c("IEA"))
}
}
