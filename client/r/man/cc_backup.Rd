% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_backup}
\alias{cc_backup}
\title{Copy the store, while it serves, to a new file on this machine}
\description{
Copy the store, while it serves, to a new file on this machine.
}
\usage{
cc_backup(lab, path)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{path}{The file to write.}
}
