% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_enrich}
\alias{cc_enrich}
\title{Find the sets that are over-represented in a list}
\description{
Find the sets that are over-represented in a list: a one-sided Fisher test, adjusted by collection.
}
\usage{
cc_enrich(lab, genes, sets, ..., id_column = NULL, header = NULL, entrez = NULL,
  background = NULL, species = NULL, set_size = NULL, max_q = NULL, pin = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{genes}{Entrez ids, symbols, Ensembl ids, or row ids of the background dataset, or their file. A differential result, or its \verb{up} or \verb{down}, brings the genes that it tested as the background.}
\item{sets}{Collections, as in go, go:bp, go@3 or human/go, or results that provide sets. Each is tested on its own.}
\item{...}{Not used: the arguments after it need their full names.}
\item{id_column}{In a table of genes, their column: its heading, or its number from 1.}
\item{header}{Whether a file of genes starts with a heading. By default it is told from its ids.}
\item{entrez}{Take numbers as Entrez ids, even where they look like ranks or row numbers.}
\item{background}{The genes that a list could have held: a dataset, a list, genome for the protein- coding, or the id of a differential result for those that it tested. It is required, as every p depends on it.}
\item{species}{The lists' species. By default the dataset's, or else the first collection's; a list in another species' spelling is then refused.}
\item{set_size}{The least and the most background genes of an eligible set, or the least alone. Default: 10.}
\item{max_q}{List only the sets with q under this; 1 gives every eligible set. It is above 0 and at most 1. Default: 0.1.}
\item{pin}{Releases to use in place of the newest: genes@1.}
}
\value{
The enriched sets, best first, in its \verb{table}. It is not stored. See \code{\link{cleanclust_enrichment}}.
}
\examples{
\dontrun{
table <- cc_enrich(lab, c("CDK1", "FOXM1", "BUB1"), sets = c("go:bp"),
  background = "unc")$table
}
}
