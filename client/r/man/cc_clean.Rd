% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_clean}
\alias{cc_clean}
\title{Score how strongly each gene clusters with genes that share a function}
\description{
Score how strongly each gene clusters with genes that share a function.

A score is the best -log10 q of many tests, so it is no p-value: judge it by the genes' own q.
}
\usage{
cc_clean(lab, clustering, sets, ..., permutations = NULL, seed = NULL,
  cluster_size = NULL, set_size = NULL, max_q = NULL, background = NULL, universe = NULL,
  wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{clustering}{The tree or partition to score.}
\item{sets}{Collections, as in go, go:bp, go@3 or human/go, or results that provide sets. Each is tested on its own.}
\item{...}{Not used: the arguments after it need their full names.}
\item{permutations}{Permutations of the gene ids, which test the genes and the modules: 0 for none, or at least 20. Default: 100.}
\item{seed}{Seeds the permutations. Default: 0.}
\item{cluster_size}{The least and the most leaves of a cluster, or the least alone. Default: 10, 1000. Give a pair, with NA for no limit.}
\item{set_size}{The least and the most background genes of an eligible set, or the least alone. Default: 10, 1000. Give a pair, with NA for no limit.}
\item{max_q}{A set counts in a cluster where its q is under this. It is above 0 and at most 1. Default: 0.1.}
\item{background}{Genes to add to the clustered ones as background: a dataset, a list, or genome for the protein-coding.}
\item{universe}{The background's genes in any eligible set, or all of them. By default annotated, but background for a collection with under 10 eligible sets. It is annotated or background.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
The genes' scores with their p and q, and the modules with their sets. See \code{\link{cleanclust_scores}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
scores <- cc_clean(lab, cc_cluster(lab, "unc"), sets = c("go:bp"))
}
}
