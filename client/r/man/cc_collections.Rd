% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_collections}
\alias{cc_collections}
\title{Every release of every collection, with its counts as stored}
\description{
Every release of every collection, with its counts as stored.
}
\usage{
cc_collections(lab, ..., species = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{A species' name or taxon.}
}
\value{
A data frame.
}
