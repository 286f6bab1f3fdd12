\name{connect}
\alias{connect}
\alias{cleanclust}
\alias{cleanclust-package}
\alias{close.cleanclust_lab}
\title{Open a lab's store}
\description{
Returns the \code{lab} that every \code{cc_} function takes first. Set the environment variable
\env{RETICULATE_PYTHON} beforehand to a Python that has the cleanclust client.
}
\usage{
connect(target = NULL, ..., token = NULL, certificate = NULL)

\method{close}{cleanclust_lab}(con, ...)
}
\arguments{
\item{target}{A store file, which is made if it is new, or a server's address (\code{"grpcs://host:port"}).
Default: \env{CLEANCLUST_STORE}, or else \file{cleanclust.duckdb}.}
\item{token}{Needed for an address. Default: \env{CLEANCLUST_TOKEN}.}
\item{certificate}{The server's certificate file, where no public authority signed it.
Default: \env{CLEANCLUST_CERTIFICATE}.}
\item{con}{What \code{connect} returned.}
\item{...}{Not used.}
}
\value{
A lab. \code{lab$cluster(...)} is another way to write \code{cc_cluster(lab, ...)}.
}
\section{Errors}{
An error has the class \code{cleanclust_error}, a narrower one such as \code{cleanclust_invalid_input} or
\code{cleanclust_not_found}, and a stable \code{reason} such as \code{"needs_transform"}.
}
\seealso{
\code{\link{cc_import_dataset}}, \code{\link{cc_cluster}}, \code{\link{cc_clean}}, \code{\link{cc_subtypes}},
\code{\link{cc_survival}}, and \code{\link{plot.cleanclust_result}} for what they return.
}
\examples{
\dontrun{
lab <- connect("cleanclust-demo/demo.duckdb")
scores <- cc_clean(lab, cc_cluster(lab, "unc"), sets = "go:bp")
scores$modules
close(lab)
}
}
