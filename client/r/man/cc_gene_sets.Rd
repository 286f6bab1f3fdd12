% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_gene_sets}
\alias{cc_gene_sets}
\title{A whole collection as set_id and gene_id, and with \verb{symbols} also symbol}
\description{
A whole collection as set_id and gene_id, and with \verb{symbols} also symbol.
}
\usage{
cc_gene_sets(lab, collection, ..., symbols = FALSE, species = NULL, pin = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{collection}{A collection's name, such as \verb{go}, or its release.}
\item{...}{Not used: the arguments after it need their full names.}
\item{symbols}{Give gene symbols.}
\item{species}{needed where several have such a release. pin: releases to use, such as c("genes@1").}
\item{pin}{Releases to use in place of the newest: genes@1.}
}
\value{
A data frame.
}
