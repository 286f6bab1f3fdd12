% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_check}
\alias{cc_check}
\title{Read everything stored and compare it with its checksums}
\description{
Read everything stored and compare it with its checksums. Returns the problems: none, if sound.
}
\usage{
cc_check(lab)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
}
