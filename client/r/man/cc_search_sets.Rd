% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_search_sets}
\alias{cc_search_sets}
\title{The sets whose id or name has all the words, in the collections \verb{sets} or else in all}
\description{
The sets whose id or name has all the words, in the collections \verb{sets} or else in all.
}
\usage{
cc_search_sets(lab, words = "", sets = NULL, ..., species = NULL, pin = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{words}{The words to look for.}
\item{sets}{The collections to use.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{needed where several have such a release. pin: releases to use, such as c("genes@1").}
\item{pin}{Releases to use in place of the newest: genes@1.}
}
\value{
A data frame.
}
