% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_revoke_token}
\alias{cc_revoke_token}
\title{End a token at once, and cancel its jobs}
\description{
End a token at once, and cancel its jobs. A later token of that name does not get its work.
}
\usage{
cc_revoke_token(lab, name)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{name}{Its name in the store.}
}
