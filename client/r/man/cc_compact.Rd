% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_compact}
\alias{cc_compact}
\title{Give the space of deleted things back to the disk, with their bytes}
\description{
Give the space of deleted things back to the disk, with their bytes. Returns the bytes freed.
}
\usage{
cc_compact(lab)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
}
