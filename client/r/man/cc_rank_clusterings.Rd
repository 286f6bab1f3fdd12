% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_rank_clusterings}
\alias{cc_rank_clusterings}
\title{Cluster each dataset in the CLEAN paper's six ways, score each tree, and compare the scores}
\description{
Cluster each dataset in the CLEAN paper's six ways, score each tree, and compare the scores.
}
\usage{
cc_rank_clusterings(lab, datasets, ..., sets = NULL, methods = NULL, top, filter = NULL,
  unmapped = NULL, genes = NULL, permutations = NULL, seed = NULL, threshold = NULL,
  wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{datasets}{The datasets.}
\item{...}{Not used: the arguments after it need their full names.}
\item{sets}{Collections, as in go, go:bp, go@3 or human/go, or results that provide sets. Each is tested on its own.}
\item{methods}{The ways to cluster, each of which is run scaled and unscaled. Each is csimm, euclidean or pearson. Default: csimm, euclidean, pearson.}
\item{top}{How many genes the filter keeps. It is at least 2. Default: 10000. NULL keeps all that are expressed.}
\item{filter}{What ranks the genes for \verb{top}: their standard deviation, or the CLEAN paper's COPA. It is sd or copa. Default: sd.}
\item{unmapped}{Whether rows with no gene rank last, or keep their place among the genes. It is last or keep. Default: last.}
\item{genes}{Consider only these genes, by row id, Entrez id or symbol. Give them, or their file.}
\item{permutations}{Permutations of the gene ids, which test the genes and the modules: 0 for none, or at least 20. Default: 100.}
\item{seed}{Seeds csimm and the permutations. Default: 0.}
\item{threshold}{Call a gene significant when its score is above this. By default it is when its permutation q is at most 0.05 or, if some result has no permutations, when it passes that result's \verb{max_q}. It is at least 0.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
A comparison whose \verb{ranking} has the most coherent way first. See \code{\link{cleanclust_comparison}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
ranked <- cc_rank_clusterings(lab, c("unc", "duke"), sets = c("go:bp"), methods = c("pearson"))
}
}
