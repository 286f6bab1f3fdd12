% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_cluster}
\alias{cc_cluster}
\title{Cluster a dataset's genes}
\description{
Cluster a dataset's genes: one row for each gene, the most variable, centred on their medians.
}
\usage{
cc_cluster(lab, dataset, ..., metric = NULL, method = NULL, scale = NULL, center = NULL,
  top, filter = NULL, unmapped = NULL, genes = NULL, k = NULL, starts = NULL,
  contexts = NULL, chains = NULL, sweeps = NULL, burn_in = NULL, seed = NULL, wait = TRUE,
  reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{dataset}{A dataset's name, perhaps pinned: unc@2.}
\item{...}{Not used: the arguments after it need their full names.}
\item{metric}{The distance between genes. The methods ward, kmeans and csimm take euclidean by default. It is pearson, spearman, euclidean or manhattan. Default: pearson.}
\item{method}{A linkage, or another way to cluster. It is average, complete, single, ward, kmeans or csimm. Default: average.}
\item{scale}{Divide each gene by its standard deviation. Default: true.}
\item{center}{Subtract each gene's median. Default: true.}
\item{top}{How many genes the filter keeps. It is at least 2. Default: 10000. NULL keeps all that are expressed.}
\item{filter}{What ranks the genes for \verb{top}: their standard deviation, or the CLEAN paper's COPA. It is sd or copa. Default: sd.}
\item{unmapped}{Whether rows with no gene rank last, or keep their place among the genes. It is last or keep. Default: last.}
\item{genes}{Consider only these genes, by row id, Entrez id or symbol. Give them, or their file.}
\item{k}{For kmeans: one number of groups for a flat partition, or several for the tree of their consensus. Each is at least 1 and at most 2,000.}
\item{starts}{For kmeans: the starts for each k, of which the best is kept. By default 10 for one k, otherwise 1. It is at least 1 and at most 1,000.}
\item{contexts}{For csimm: what groups the samples. It is single, estimated or a clinical column. Default: single.}
\item{chains}{For csimm: the number of independent chains. It is at least 1 and at most 64. Default: 8.}
\item{sweeps}{For csimm: the sweeps of each chain, with the burn-in. It is at least 1. Default: 200.}
\item{burn_in}{For csimm: the first sweeps, which give no draw. By default half of them.}
\item{seed}{Seeds kmeans and csimm. Default: 0.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
A tree, or for one k a flat partition. See \code{\link{cleanclust_clustering}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
tree <- cc_cluster(lab, "unc", method = "ward", top = 2000)
}
}
