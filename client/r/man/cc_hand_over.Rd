% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_hand_over}
\alias{cc_hand_over}
\title{Make the token \verb{to} the owner of a dataset, a collection or a result}
\description{
Make the token \verb{to} the owner of a dataset, a collection or a result. For admins.
}
\usage{
cc_hand_over(lab, what, to, ..., species = NULL, family = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{what}{A result, a dataset or a collection, or its id or name.}
\item{to}{The new owner.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{A species' name or taxon.}
\item{family}{The kind of release, where the name alone does not settle it.}
}
