% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_tokens}
\alias{cc_tokens}
\title{The named tokens, without their secrets}
\description{
The named tokens, without their secrets.
}
\usage{
cc_tokens(lab)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
}
\value{
A data frame.
}
