% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_export_gmt}
\alias{cc_export_gmt}
\title{Write a collection as GMT, with Entrez ids or else \verb{symbols} (an id where there is none)}
\description{
Write a collection as GMT, with Entrez ids or else \verb{symbols} (an id where there is none).
}
\usage{
cc_export_gmt(lab, collection, path, ..., symbols = FALSE, species = NULL, pin = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{collection}{A collection's name, such as \verb{go}, or its release.}
\item{path}{The file to write.}
\item{...}{Not used: the arguments after it need their full names.}
\item{symbols}{Give gene symbols.}
\item{species}{needed where several have such a release. pin: releases to use, such as c("genes@1").}
\item{pin}{Releases to use in place of the newest: genes@1.}
}
