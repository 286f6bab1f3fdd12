% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_ingest_transfac}
\alias{cc_ingest_transfac}
\title{Make the collection \verb{transfac}: for each factor, the genes whose promoters hold its best sites}
\description{
Make the collection \verb{transfac}: for each factor, the genes whose promoters hold its best sites.
}
\usage{
cc_ingest_transfac(lab, matrices = NULL, promoters = NULL, ..., transcripts = NULL,
  species = NULL, max_genes = NULL, max_p = NULL, name = NULL, wait = TRUE, reuse = NULL,
  pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{matrices}{Matrices in TRANSFAC, JASPAR or MEME format. Without them, the server downloads JASPAR's.}
\item{promoters}{FASTA with UCSC or EPD headers or gene ids. Without it, the server downloads UCSC's upstream1000.}
\item{...}{Not used: the arguments after it need their full names.}
\item{transcripts}{UCSC's refGene table, or two columns: transcript, gene. Downloaded where promoters name transcripts.}
\item{species}{A common name, a scientific name or an NCBI taxon id. Default: human.}
\item{max_genes}{The most genes in a group. It is at least 1. Default: 750.}
\item{max_p}{The largest p of a gene's best hit, corrected for all its positions. It is above 0 and at most 1. Default: 0.05.}
\item{name}{The collection's name. Default: transfac.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
The release, whose \verb{read("hits")} gives each member's score in bits and its p. See \code{\link{cleanclust_release}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
cc_ingest_transfac(lab, "matrices.txt", "upstream1000.fa.gz", transcripts = "refGene.txt.gz")
}
}
