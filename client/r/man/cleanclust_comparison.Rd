% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_comparison}
\alias{cleanclust_comparison}
\title{The members of Comparison objects}
\description{
What \verb{compare} and \verb{rank_clusterings} return. \verb{result}, \verb{a} and \verb{b} hold ids of CLEAN results.

It also has the members of \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$coherence}}{For each result and measure: its significant genes, its area, and its rank in its dataset.}
\item{\code{x$curves}}{For each result and measure, the number of \verb{genes} at or above each \verb{score}.}
\item{\code{x$pairs}}{For each two results and each measure: correlations, and the overlap of their significant genes.

Judge \verb{odds_ratio} against \verb{baseline_odds_ratio}, which is what shuffled gene ids give.}
\item{\code{x$ranking}}{From \verb{rank_clusterings}: the ways of clustering, the most coherent over all datasets first.}
\item{\code{x$genes}}{Each result's scores and calls for the genes that all results share.}
\item{\code{x$profiles}}{The scaled expression in every dataset of the genes that all call significant by CLEAN.}
\item{\code{x$profile_linkage}}{Ward's tree of the rows of \verb{profiles}, or NULL where there are under two.}
\item{\code{x$correlations(measure = "clean")}}{The correlations of scores between all results, by label, ordered by complete linkage.}
\item{\code{x$linkage(measure = "clean")}}{The tree that orders \verb{correlations}. Leaf i is the i-th result that was given.}
\item{\code{x$significant(measure = "clean")}}{The genes that are significant in every result, with each one's score, by their lowest score.}
}
}
