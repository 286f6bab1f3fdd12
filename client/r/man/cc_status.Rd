% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_status}
\alias{cc_status}
\title{The server's version, load and limits, and who it takes you for}
\description{
The server's version, load and limits, and who it takes you for.
}
\usage{
cc_status(lab)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
}
