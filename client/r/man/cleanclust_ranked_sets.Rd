% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_ranked_sets}
\alias{cleanclust_ranked_sets}
\title{The members of RankedSets objects}
\description{
What \verb{gsea} returns.

It also has the members of \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$table}}{Best first: collection, set_id, name, size, es, nes, p_genes, p_samples, p, q, leading (ids), representative (a set_id) and log2_error (of p_genes). Where ids are not symbols, \verb{symbols} follows.}
\item{\code{x$ranking}}{The genes as they were tested, from the top: id, gene_id, symbol and value.}
\item{\code{x$members(set_id, collection = NULL)}}{The rows of \verb{ranking} that are in one set, which is given by its id or its name.}
\item{\code{x$running_sum(set_id, collection = NULL)}}{The corners of one set's running sum: the genes \verb{passed}, and the \verb{sum} there.}
\item{\code{x$row_of(set_id, collection = NULL)}}{A set's row in \verb{table}.}
}
}
