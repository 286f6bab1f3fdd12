% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_set_genes}
\alias{cc_set_genes}
\title{The genes of one set, found by its id or its name}
\description{
The genes of one set, found by its id or its name: set_id, gene_id, symbol.
}
\usage{
cc_set_genes(lab, collection, set_id, ..., species = NULL, pin = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{collection}{A collection's name, such as \verb{go}, or its release.}
\item{set_id}{The set's id in its collection.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{needed where several have such a release. pin: releases to use, such as c("genes@1").}
\item{pin}{Releases to use in place of the newest: genes@1.}
}
\value{
A data frame.
}
