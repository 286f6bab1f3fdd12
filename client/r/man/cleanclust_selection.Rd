% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_selection}
\alias{cleanclust_selection}
\title{The members of Selection objects}
\description{
What \verb{select_genes} returns.

It also has the members of \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$genes}}{By id, best first: \verb{gene_id}, \verb{symbol}, \verb{rank}, \verb{mean}, \verb{sd}, and the ranking's \verb{score}.}
\item{\code{x$spread}}{By id, for every usable row: \verb{mean}, \verb{sd} and \verb{chosen}.}
\item{\code{x$ranking}}{As its name says.}
\item{\code{x$count}}{How many genes were chosen.}
}
}
