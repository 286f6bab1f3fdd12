% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_datasets}
\alias{cc_datasets}
\title{Every version of every dataset}
\description{
Every version of every dataset.
}
\usage{
cc_datasets(lab)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
}
\value{
A data frame.
}
