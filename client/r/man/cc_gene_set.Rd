% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_gene_set}
\alias{cc_gene_set}
\title{All that the store knows of a set, by its id or name}
\description{
All that the store knows of a set, by its id or name: its genes, and the results that found it.
}
\usage{
cc_gene_set(lab, set_id, sets = NULL, ..., species = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{set_id}{The set's id in its collection.}
\item{sets}{The collections to use.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{A species' name or taxon.}
}
\value{
See \code{\link{cleanclust_gene_set}}.
}
