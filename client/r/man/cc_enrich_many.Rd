% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_enrich_many}
\alias{cc_enrich_many}
\title{\verb{enrich} for many lists in one call}
\description{
\verb{enrich} for many lists in one call. The table gains \verb{list}: each one's key, or its position.
}
\usage{
cc_enrich_many(lab, lists, sets, ..., id_column = NULL, header = NULL, entrez = NULL,
  background = NULL, species = NULL, set_size = NULL, max_q = NULL, pin = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{lists}{A list of vectors of gene ids, or of their files.}
\item{sets}{The collections to use.}
\item{...}{Not used: the arguments after it need their full names.}
\item{id_column}{the column of genes in a table: its heading, or its number from 1.}
\item{header}{whether the first row is a heading. Default: told from the gene table.}
\item{entrez}{take numbers as Entrez ids, even where they look like ranks or row numbers.}
\item{background}{The genes that a list could have held: a dataset, a list, genome for the protein- coding, or the id of a differential result for those that it tested. It is required, as every p depends on it.}
\item{species}{A species' name or taxon.}
\item{set_size}{The least and the most background genes of an eligible set, or the least alone. Default: 10.}
\item{max_q}{List only the sets with q under this; 1 gives every eligible set. It is above 0 and at most 1. Default: 0.1.}
\item{pin}{Releases to use in place of the newest: genes@1.}
}
\value{
See \code{\link{cleanclust_enrichment}}.
}
