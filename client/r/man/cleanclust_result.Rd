% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_result}
\alias{cleanclust_result}
\title{The members of Result objects}
\description{
The stored outcome of an analysis.

It also has the members of \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$kind}}{the analysis that made it.}
\item{\code{x$inputs}}{the pinned name of each release, and the id of each result, that it was made from.}
\item{\code{x$labelled}}{the labels that stood for it when it was fetched.}
\item{\code{x$software}}{the version of cleanclust that made it.}
\item{\code{x$provenance}}{All that is needed to make it again.}
\item{\code{x$sources(family)}}{The inputs of one family (\verb{result}, \verb{dataset}, \verb{sets}, ...) as objects, direct ones first.}
\item{\code{x$source(role)}}{The input that had a role, such as \verb{dataset} or \verb{gene clustering}, as an object, or NULL.}
\item{\code{x$report(path = NULL)}}{Write one HTML file that opens with no network, and return its path.}
\item{\code{x$methods()}}{A paragraph for a paper on every step from the import on, followed by the papers that it cites.}
\item{\code{x$plot(path = NULL, kind = NULL, ...)}}{Draw a figure, or save it where a PNG, SVG or PDF \verb{path} is given.}
\item{\code{x$export(path, table = NULL)}}{Write tables as TSV, Parquet or xlsx, or modules as GMT, by the path's suffix.}
\item{\code{x$to_treeview(folder)}}{Write the files that Java TreeView and FTreeView open.}
}
}
