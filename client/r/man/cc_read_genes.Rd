% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_read_genes}
\alias{cc_read_genes}
\title{The ids in a file, as any call that takes a list of genes would read it}
\description{
The ids in a file, as any call that takes a list of genes would read it. See \verb{ListOptions}.
}
\usage{
cc_read_genes(lab, genes, ..., id_column = NULL, header = NULL, entrez = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{genes}{Gene ids, or their file.}
\item{...}{Not used: the arguments after it need their full names.}
\item{id_column}{the column of genes in a table: its heading, or its number from 1.}
\item{header}{whether the first row is a heading. Default: told from the gene table.}
\item{entrez}{take numbers as Entrez ids, even where they look like ranks or row numbers.}
}
