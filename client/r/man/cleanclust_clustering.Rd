% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_clustering}
\alias{cleanclust_clustering}
\title{The members of Clustering objects}
\description{
What \verb{cluster} and \verb{import_clustering} return. Leaf i of the tree is row i of \verb{genes}.

By csimm, \verb{clusters}, \verb{contexts} and \verb{local_clusters} are those of one draw: the nearest to the others.

It also has the members of \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$ids}}{The dataset's own id of each leaf.}
\item{\code{x$genes}}{By id: \verb{gene_id}, \verb{symbol}, and the \verb{position} in the tree or the \verb{label} in the partition.}
\item{\code{x$linkage}}{The tree as an \verb{hclust}, or NULL for a flat partition.}
\item{\code{x$labels}}{Each gene's group, or NULL for a tree.}
\item{\code{x$sample_linkage}}{The tree of the columns of \verb{matrix}, where there is one.}
\item{\code{x$matrix}}{Genes x samples, centred and scaled as they were clustered. What was missing is NA.}
\item{\code{x$dataset}}{The version of the dataset that was clustered.}
\item{\code{x$ppp(genes = NULL)}}{The share of draws that put each two genes together. For k-means, the share of the runs. \verb{genes}: up to 5,000 row ids, Entrez ids or symbols. Default: all.}
\item{\code{x$separation(context)}}{Clusters x clusters: the probability that this context tells the two apart.}
\item{\code{x$clusters}}{Each gene's global cluster. The largest is 1.}
\item{\code{x$gene_support}}{Each gene's mean PPP with the others of its cluster; for one that is alone, its chance of that.}
\item{\code{x$contexts}}{Each sample's context, by name. Estimated ones are called "1" (the largest), "2" and so on.}
\item{\code{x$sample_support}}{As \verb{gene_support}, for each sample in its context.}
\item{\code{x$local_clusters}}{Clusters x contexts. A context tells two clusters apart where their numbers differ.}
\item{\code{x$chain_agreement}}{Chains x chains: the correlation of their PPPs.}
\item{\code{x$trace}}{For each chain and sweep: the numbers of clusters and contexts, the fit, and the concentrations.}
}
}
