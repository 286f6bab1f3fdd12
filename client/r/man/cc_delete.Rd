% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_delete}
\alias{cc_delete}
\title{Delete a result, a release (\verb{unc@2}) or all versions of a name, with all that was made from it}
\description{
Delete a result, a release (\verb{unc@2}) or all versions of a name, with all that was made from it.

Without \verb{confirm=TRUE} nothing is deleted, and the error names all that would be. A result that others also asked for stays for them.
}
\usage{
cc_delete(lab, what, ..., confirm = FALSE, species = NULL, family = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{what}{A result, a dataset or a collection, or its id or name.}
\item{...}{Not used: the arguments after it need their full names.}
\item{confirm}{Nothing is deleted unless this is TRUE.}
\item{species}{A species' name or taxon.}
\item{family}{The kind of release, where the name alone does not settle it.}
}
