% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_gene}
\alias{cc_gene}
\title{All that the store knows of a gene}
\description{
All that the store knows of a gene: its ids, sets, orthologs, datasets and results.
}
\usage{
cc_gene(lab, gene, ..., species = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{gene}{An Entrez id, a symbol or an Ensembl id.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{A species' name or taxon.}
}
\value{
See \code{\link{cleanclust_gene}}.
}
