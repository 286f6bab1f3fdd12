% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_dataset}
\alias{cc_dataset}
\title{The newest version of a dataset, or the one pinned as in \verb{unc@2}}
\description{
The newest version of a dataset, or the one pinned as in \verb{unc@2}.
}
\usage{
cc_dataset(lab, name)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{name}{Its name in the store.}
}
\value{
See \code{\link{cleanclust_dataset}}.
}
