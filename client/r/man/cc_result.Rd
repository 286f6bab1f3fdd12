% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_result}
\alias{cc_result}
\title{A stored result, as the object that its call returned}
\description{
A stored result, as the object that its call returned: by its id, a label, or "latest".

With \verb{provides}, such as "sample groups", only a result that gives other analyses that input.
}
\usage{
cc_result(lab, id, ..., provides = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{id}{Its id.}
\item{...}{Not used: the arguments after it need their full names.}
\item{provides}{The input that the result must give other analyses, such as \verb{sample groups}.}
}
