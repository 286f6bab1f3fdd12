% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_grouped}
\alias{cleanclust_grouped}
\title{The members of Grouped objects}
\description{
A result that gives each sample a group.

It also has the members of \code{\link{cleanclust_described}}, \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$samples}}{By sample: its \verb{group}, and how well it fits there.}
\item{\code{x$labels}}{Each sample's group: its number from 1, or its name. An outlier or unclassified sample has none.}
\item{\code{x$crosstab(column)}}{Counts of samples, groups x the values of a clinical column, with \verb{(missing)} for no value.

Its \verb{attrs} hold the \verb{test} of independence and its \verb{p}, or NULL where there can be none.}
}
}
