% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_dataset}
\alias{cleanclust_dataset}
\title{The members of Dataset objects}
\description{
One version of a dataset or of annotation. \verb{label}, such as \verb{go@3}, pins it in a request.

It also has the members of \code{\link{cleanclust_release}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$expression}}{Genes x samples after the transform, with the ids as they were uploaded.}
\item{\code{x$counts}}{Genes x samples as imported with \verb{transform="counts"}, never adjusted for batches. Or NULL.}
\item{\code{x$libraries}}{For counts, each sample's total (\verb{library}) and TMM \verb{factor}.}
\item{\code{x$clinical}}{Samples x fields, in the order of the expression table's columns.}
\item{\code{x$genes}}{For each row, by the newest gene table: gene_id, symbol, how it matched, and any candidates.}
\item{\code{x$sets}}{For scores, each set that was asked for, by id. Otherwise NULL.

Columns: collection, set_id, name; its genes, how many were found, and whether it was scored; the mean correlation of its genes, random_correlation for random sets, and p and q for the first being higher.}
\item{\code{x$parent}}{The pinned name of the dataset that this one was made from. \verb{parents} has all of them.}
}
}
