% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_informative_genes}
\alias{cleanclust_informative_genes}
\title{The members of InformativeGenes objects}
\description{
How well samples cluster by a label on each list: all, clean, not clean, cwclean, not cwclean, copa.

It also has the members of \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$table}}{Each list's length, and the area under its pair ROC: 1 is perfect, and 0.5 is chance.}
\item{\code{x$roc}}{For each list and cut: false and true pairs, both over the number of true pairs that exist.}
\item{\code{x$lists}}{Each list's gene ids, in the first result's species.}
\item{\code{x$samples}}{The dataset, name and label of each leaf of the samples' trees.}
\item{\code{x$linkage(name = "clean")}}{The tree of the samples on one list.}
}
}
