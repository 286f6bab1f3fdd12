% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_overview}
\alias{cleanclust_overview}
\title{The members of Overview objects}
\description{
What \verb{overview} returns. Components are named PC1, PC2 and so on.

It also has the members of \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$components}}{Samples x principal components.}
\item{\code{x$variance}}{Each component's share of the variance of the genes that were used.}
\item{\code{x$associations}}{Each \verb{component} against each clinical \verb{column}, best first: \verb{samples}, \verb{r2}, \verb{p} and \verb{q}.}
\item{\code{x$samples}}{By sample: \verb{distance} (1 is usual), \verb{outlier}, and the \verb{nearest} other, with its \verb{correlation}.

For counts, also the total of reads (\verb{library}) and the TMM \verb{factor}.}
\item{\code{x$outliers}}{The samples that are far from all others.}
\item{\code{x$copies}}{The pairs that are near copies: \verb{sample}, \verb{other} and their \verb{correlation}.}
\item{\code{x$loadings}}{By id, the genes that were used: \verb{gene_id}, \verb{symbol}, and their weight in each component.}
}
}
