% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_map_ids}
\alias{cc_map_ids}
\title{Each id's gene_id and symbol, \verb{how} it matched or why not, and an ambiguous id's \verb{candidates}}
\description{
Each id's gene_id and symbol, \verb{how} it matched or why not, and an ambiguous id's \verb{candidates}.
}
\usage{
cc_map_ids(lab, ids, ..., id_column = NULL, header = NULL, species = NULL, pin = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{ids}{Gene ids, or their file.}
\item{...}{Not used: the arguments after it need their full names.}
\item{id_column}{the column of genes in a table: its heading, or its number from 1.}
\item{header}{whether the first row is a heading. Default: told from the gene table.}
\item{species}{needed where several have such a release. pin: releases to use, such as c("genes@1").}
\item{pin}{Releases to use in place of the newest: genes@1.}
}
\value{
A data frame.
}
