% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_changes}
\alias{cc_changes}
\title{The sets that differ from \verb{first} to \verb{second}, or between \verb{first} and the release before it}
\description{
The sets that differ from \verb{first} to \verb{second}, or between \verb{first} and the release before it.

\verb{change} is added, removed, changed or renamed. \verb{gained} and \verb{lost} list gene ids.
}
\usage{
cc_changes(lab, first, second = NULL, ..., species = NULL, pin = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{first}{The earlier release.}
\item{second}{The later release.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{needed where several have such a release. pin: releases to use, such as c("genes@1").}
\item{pin}{Releases to use in place of the newest: genes@1.}
}
\value{
A data frame.
}
