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

Then \verb{url} where a collection other than GO has links, \verb{representative} (a set_id), and \verb{symbols} where the background is a dataset of probes or Ensembl ids.}
\item{\code{x$lists}}{For each list, the ids \verb{given} and the distinct background genes \verb{tested}.}
}
}
