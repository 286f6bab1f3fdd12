% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_orthologs}
\alias{cc_orthologs}
\title{Pairs of \verb{source}, the id as given, and \verb{target}, an Entrez id}
\description{
Pairs of \verb{source}, the id as given, and \verb{target}, an Entrez id. With no \verb{ids}, every pair.

A gene with several orthologs has a row for each, or with \verb{one_to_one} none. \verb{attr(x, "lost")} lists the ids that have no row.
}
\usage{
cc_orthologs(lab, ids = NULL, ..., source, target, one_to_one = FALSE, symbols = FALSE,
  id_column = NULL, header = NULL, pin = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{ids}{Gene ids, or their file.}
\item{...}{Not used: the arguments after it need their full names.}
\item{source}{The species of the genes.}
\item{target}{The species of their orthologs.}
\item{one_to_one}{Leave out the genes that have several orthologs.}
\item{symbols}{Give gene symbols.}
\item{id_column}{the column of genes in a table: its heading, or its number from 1.}
\item{header}{whether the first row is a heading. Default: told from the gene table.}
\item{pin}{Releases to use in place of the newest: genes@1.}
}
\value{
A data frame.
}
