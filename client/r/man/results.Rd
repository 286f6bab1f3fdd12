\name{plot.cleanclust_result}
\alias{plot.cleanclust_result}
\alias{as.hclust.cleanclust_result}
\alias{as.dendrogram.cleanclust_result}
\title{A result's figures and trees}
\description{
\code{names(x)} lists a result's members, and \code{$} reads them. Tables are data frames, and a value for each
gene or sample is a named vector or factor. \code{plot} draws the result's figure on the current device, and
\code{as.hclust} gives its tree.
}
\usage{
\method{plot}{cleanclust_result}(x, path = NULL, kind = NULL, ...)

\method{as.hclust}{cleanclust_result}(x, ...)

\method{as.dendrogram}{cleanclust_result}(object, ...)
}
\arguments{
\item{x, object}{A result.}
\item{path}{A PNG, SVG or PDF file to write, in place of drawing. SVG and PDF keep lines and text as vectors.}
\item{kind}{The figure's name. Default: the result's usual one.}
\item{...}{The figure's options, or for a result with several trees the one to take.}
}
\value{
\code{as.hclust} returns an \code{\link[stats]{hclust}} with one more part, \code{node}: the number by which
tables and reports name each row of \code{merge}. \code{plot} returns \code{x}, invisibly.
}
\seealso{\code{\link{cleanclust_result}}}
