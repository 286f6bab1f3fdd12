% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_candidates}
\alias{cleanclust_candidates}
\title{The members of Candidates objects}
\description{
Genes with a high cwCLEAN and no CLEAN: they move with a function that they are not annotated with.

It also has the members of \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$table}}{A row for each candidate in each result, best first, with its module and that module's best set.}
}
}
