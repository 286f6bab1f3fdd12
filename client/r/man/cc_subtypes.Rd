% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_subtypes}
\alias{cc_subtypes}
\title{Select genes as \verb{select_genes} does, scale each to 0..1, and cluster the samples on them}
\description{
Select genes as \verb{select_genes} does, scale each to 0..1, and cluster the samples on them.
}
\usage{
cc_subtypes(lab, dataset, ..., ranking = NULL, count = NULL, k = NULL, method = NULL,
  metric = NULL, fdr = NULL, gap_rule = NULL, stability = NULL, seed = NULL, wait = TRUE,
  reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{dataset}{A dataset's name, perhaps pinned: unc@2.}
\item{...}{Not used: the arguments after it need their full names.}
\item{ranking}{What ranks the genes. It is sd, cv, cv_guided, poly or a result that ranks genes. Default: sd.}
\item{count}{How many genes to keep. It is poly, gmm or a number such as 500 or 1\%. Default: 1000.}
\item{k}{The number of groups, or a way to choose it from 1 to 8. The stable way also sets outliers aside. It is stable, gap or a number. Default: stable.}
\item{method}{How the samples are clustered. It is kmeans, ward, average, complete or single. Default: kmeans.}
\item{metric}{The distance between samples. k-means takes only euclidean. It is euclidean, manhattan, pearson or spearman. Default: euclidean.}
\item{fdr}{Count the gmm genes at this false discovery rate, as the paper does, and not as the excess over chance. It is above 0 and below 1.}
\item{gap_rule}{How the gap statistic chooses k. With no \verb{k}, naming it means that the gap does choose. It is one_se or max. Default: one_se.}
\item{stability}{Measure the groups' stability also where k is not stable.}
\item{seed}{Seeds k-means and the choice of k. Default: 0.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
Each sample's group, with the genes and the evidence for k. See \code{\link{cleanclust_subtypes}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
groups <- cc_subtypes(lab, "unc", count = 500, k = 4)
}
}
