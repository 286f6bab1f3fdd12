% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_sweep}
\alias{cleanclust_sweep}
\title{The members of Sweep objects}
\description{
What \verb{sweep} returns.

It also has the members of \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$table}}{One row for each dataset, outcome, ranking, count and method. Quote \verb{p_adjusted}.

Also \verb{genes}, \verb{k}, \verb{smallest_group}, \verb{cox_p}, \verb{logrank_p}, \verb{logrank_chi2_p}, \verb{best}, and a \verb{note} that says why a number is missing.}
\item{\code{x$tally}}{By \verb{factor} and \verb{level}: outcomes \verb{found_adjusted} of those \verb{tried}, and the paper's \verb{found}.}
}
}
