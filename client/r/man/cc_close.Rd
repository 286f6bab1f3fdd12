% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_close}
\alias{cc_close}
\title{Leave}
\description{
Leave. Jobs go on; a server that a client started exits once they, and its clients, are gone.
}
\usage{
cc_close(lab)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
}
