% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_survival}
\alias{cleanclust_survival}
\title{The members of Survival objects}
\description{
What \verb{survival} returns. Groups are named by text. A number that does not exist is NULL or \verb{NA}.

It also has the members of \code{\link{cleanclust_described}}, \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$cox_p}}{The likelihood-ratio p of the groups in a Cox model, over the covariates if there are any.

With no groups, it is that of the whole model.}
\item{\code{x$logrank_p}}{The p to quote, if there are groups. It comes from permutations where one expects few events.}
\item{\code{x$logrank_chi2_p}}{The chi-square tail of the log-rank statistic, as R's \verb{survdiff} gives it.}
\item{\code{x$cox_chi2_p}}{The chi-square tail of the likelihood ratio, as R's \verb{coxph} gives it.}
\item{\code{x$concordance}}{Harrell's C of the Cox model.}
\item{\code{x$ph_p}}{The test of proportional hazards: a small p says that they are not.}
\item{\code{x$time}}{The name of the time column, or of several.}
\item{\code{x$outcome}}{The outcome's name, if it was given one.}
\item{\code{x$unit}}{The unit of time, if it was stated.}
\item{\code{x$grouped_by}}{As its name says.}
\item{\code{x$groups}}{By group: \verb{samples}, \verb{events}, \verb{median}, \verb{median_lower}, \verb{median_upper} and \verb{small}.}
\item{\code{x$curves}}{Steps: \verb{group}, \verb{time}, \verb{survival}, \verb{lower}, \verb{upper}, \verb{at_risk}, \verb{events}, \verb{censored}.}
\item{\code{x$at_risk}}{Groups x round times: how many are still followed.}
\item{\code{x$hazard_ratios}}{\verb{variable}, \verb{level}, \verb{reference}, \verb{per}, \verb{hazard_ratio}, \verb{lower}, \verb{upper}, \verb{p}, \verb{ph_p}, \verb{note}.

\verb{chi2_p} is R's Wald p, with no correction for covariates or few events.}
\item{\code{x$pairwise}}{Log-rank tests of groups \verb{a} and \verb{b}: \verb{p}, Holm's \verb{p_adjusted}, and \verb{note}.}
\item{\code{x$samples}}{By sample, for those that counted: \verb{group}, \verb{time} and \verb{event}.}
}
}
