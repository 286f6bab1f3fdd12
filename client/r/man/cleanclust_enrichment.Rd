% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_enrichment}
\alias{cleanclust_enrichment}
\title{The members of Enrichment objects}
\description{
What \verb{enrich} and \verb{enrich_many} return. It is not stored: \verb{inputs} names the releases used.

It also has the members of \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$table}}{Best first: collection, set_id, name, overlap, size, fold, p, q, score (-log10 q) and genes.

Where a collection other than GO has links, \verb{url} follows.}
\item{\code{x$lists}}{For each list, the ids \verb{given} and the distinct background genes \verb{tested}.}
}
}
