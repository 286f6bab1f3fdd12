% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_sets_of}
\alias{cc_sets_of}
\title{The sets that hold a gene, in the collections \verb{sets} or else in all}
\description{
The sets that hold a gene, in the collections \verb{sets} or else in all.
}
\usage{
cc_sets_of(lab, gene, sets = NULL, ..., species = NULL, pin = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{gene}{An Entrez id, a symbol or an Ensembl id.}
\item{sets}{The collections to use.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{needed where several have such a release. pin: releases to use, such as c("genes@1").}
\item{pin}{Releases to use in place of the newest: genes@1.}
}
\value{
A data frame.
}
