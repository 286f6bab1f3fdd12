% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_gene_prognosis}
\alias{cleanclust_gene_prognosis}
\title{The members of GenePrognosis objects}
\description{
What \verb{gene_prognosis} returns.
}
\details{
\describe{
\item{\code{x$cohorts}}{a row for each \verb{dataset} and \verb{outcome}, as in a \verb{Prognosis}. Those that are \verb{pooled} have no patient in common.}
\item{\code{x$table}}{their pooled estimate in one row, or no row.}
\item{\code{x$skipped}}{the \verb{dataset} and \verb{outcome} of what could not be read, with the \verb{reason}.}
}
}
