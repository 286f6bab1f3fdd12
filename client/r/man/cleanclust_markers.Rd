% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_markers}
\alias{cleanclust_markers}
\title{The members of Markers objects}
\description{
What \verb{markers} returns.

It also has the members of \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$table}}{\verb{group}, \verb{rank}, \verb{id}, \verb{gene_id}, \verb{symbol}, \verb{effect}, \verb{difference}, \verb{mean} and \verb{mean_rest}.}
\item{\code{x$terms}}{\verb{group}, then the columns of \verb{enrich}. NULL where no sets were named.}
}
}
