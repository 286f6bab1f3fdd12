% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_subtypes}
\alias{cleanclust_subtypes}
\title{The members of Subtypes objects}
\description{
What \verb{subtypes} returns. Group 1 is the largest.

It also has the members of \code{\link{cleanclust_selection}}, \code{\link{cleanclust_grouped}}, \code{\link{cleanclust_described}}, \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$k}}{As its name says.}
\item{\code{x$method}}{As its name says.}
\item{\code{x$within_ss}}{The sum of squared distances to the groups' centres, with each gene scaled to 0..1.}
\item{\code{x$groups}}{By group: \verb{size}, mean \verb{silhouette} and, if measured, \verb{stability}, and \verb{small} for under 5.}
\item{\code{x$means}}{Genes x groups, unscaled.}
\item{\code{x$expression}}{The chosen genes x samples, as the dataset has them.}
\item{\code{x$gap}}{By k: \verb{log_w}, \verb{expected_log_w}, \verb{gap} and \verb{se}. NULL unless the gap chose k.}
\item{\code{x$evidence}}{By k: \verb{z}, \verb{p}, \verb{ambiguity}, \verb{null_ambiguity} and \verb{score}. NULL unless stability was measured.}
\item{\code{x$consensus}}{Samples x samples: the share of subsamples that put a pair together. NULL as for \verb{evidence}.}
\item{\code{x$outliers}}{The samples that were set aside, and have no group.}
\item{\code{x$linkage}}{The tree of \verb{samples}, less any outliers, as an \verb{hclust}. NULL for k-means.}
\item{\code{x$gene_linkage}}{The tree of \verb{genes} (Pearson, average linkage). NULL for one gene, or over 10,000.}
}
}
