% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_traits}
\alias{cleanclust_traits}
\title{The members of Traits objects}
\description{
What \verb{traits} returns.

It also has the members of \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$table}}{\verb{id}, \verb{column}, \verb{levels}, \verb{samples}, \verb{r2}, \verb{effect}, \verb{contrast}, \verb{p} and \verb{q}, strongest first.}
\item{\code{x$strongest}}{By id, the row of \verb{table} with the smallest p.}
\item{\code{x$sets}}{By id: \verb{collection}, \verb{set_id} (a module's node), \verb{name}, its \verb{genes}, and how many were \verb{found}.}
}
}
