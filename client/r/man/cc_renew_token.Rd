% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_renew_token}
\alias{cc_renew_token}
\title{Give a token a new secret, and end the old one}
\description{
Give a token a new secret, and end the old one. Its work and its jobs stay its own.
}
\usage{
cc_renew_token(lab, name)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{name}{Its name in the store.}
}
