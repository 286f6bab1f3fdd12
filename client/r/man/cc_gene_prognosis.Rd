% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_gene_prognosis}
\alias{cc_gene_prognosis}
\title{One gene's hazard ratio in each dataset that has an outcome}
\description{
One gene's hazard ratio in each dataset that has an outcome. It stores nothing.
}
\usage{
cc_gene_prognosis(lab, gene, ..., species = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{gene}{An Entrez id, a symbol or an Ensembl id.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{A species' name or taxon.}
}
\value{
See \code{\link{cleanclust_gene_prognosis}}.
}
