% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_gene_set}
\alias{cleanclust_gene_set}
\title{The members of GeneSet objects}
\description{
What \verb{gene_set} returns.
}
\details{
\describe{
\item{\code{x$genes}}{gene_id and symbol.}
\item{\code{x$results}}{as for a \verb{Gene}. Each value is a q.}
}
}
