% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_job}
\alias{cc_job}
\title{A job by its id, whoever started it}
\description{
A job by its id, whoever started it.
}
\usage{
cc_job(lab, id)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{id}{Its id.}
}
\value{
See \code{\link{cleanclust_job}}.
}
