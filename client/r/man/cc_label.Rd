% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_label}
\alias{cc_label}
\title{Give a result a label, which serves wherever its id does}
\description{
Give a result a label, which serves wherever its id does. One of your own moves to this result.
}
\usage{
cc_label(lab, result, label)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{result}{A result, or its id or label.}
\item{label}{A text that stands for a result.}
}
