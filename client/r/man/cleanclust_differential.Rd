% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_differential}
\alias{cleanclust_differential}
\title{The members of Differential objects}
\description{
What \verb{differential} returns.

It also has the members of \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$table}}{By row id, strongest first: \verb{gene_id}, \verb{symbol}, \verb{log2_fold}, \verb{t}, \verb{p}, \verb{q}, \verb{mean}, \verb{sd} and \verb{df}.

Scores have \verb{effect} for \verb{log2_fold}. An F test has \verb{F} for \verb{t}, and \verb{log2_fold_LEVEL} for each level.}
\item{\code{x$contrasts}}{With over two levels, each row's test of each \verb{level} against the reference. Otherwise NULL.}
\item{\code{x$groups}}{Each \verb{level}, its \verb{role} and its \verb{samples}, the reference first. It has no rows for a number.}
\item{\code{x$design}}{The samples that were fitted, with the tested column and then the covariates.}
\item{\code{x$up}}{The rows that rise, at q <= 0.05.}
\item{\code{x$down}}{The rows that fall, at q <= 0.05.}
\item{\code{x$significant(direction = NULL, ..., max_q = 0.05, min_log2_fold = 0)}}{The rows at or under \verb{max_q} that change by \verb{min_log2_fold} or more, in a direction or either.}
}
}
