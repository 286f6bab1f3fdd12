% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_described}
\alias{cleanclust_described}
\title{The members of Described objects}
\description{
A result whose groups a Table 1 can describe.

It also has the members of \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$table_one(columns = NULL, ...)}}{The groups by every clinical column, or by some. See \verb{Lab.table_one}.}
}
}
