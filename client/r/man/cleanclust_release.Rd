% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_release}
\alias{cleanclust_release}
\title{The members of Release objects}
\description{
One version of a dataset or of annotation. \verb{label}, such as \verb{go@3}, pins it in a request.

It also has the members of \code{\link{cleanclust_stored}}.
}
