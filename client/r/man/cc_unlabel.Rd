% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_unlabel}
\alias{cc_unlabel}
\title{Remove a label of your own}
\description{
Remove a label of your own. Its result stays.
}
\usage{
cc_unlabel(lab, label)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{label}{A text that stands for a result.}
}
