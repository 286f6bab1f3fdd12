% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_releases}
\alias{cc_releases}
\title{Every version of every dataset, collection, gene table and ortholog table, or of one name}
\description{
Every version of every dataset, collection, gene table and ortholog table, or of one name.
}
\usage{
cc_releases(lab, name = NULL, ..., species = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{name}{Its name in the store.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{A species' name or taxon.}
}
\value{
A data frame.
}
