% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_job}
\alias{cleanclust_job}
\title{The members of Job objects}
\description{
A job on the server. It goes on when this client has gone; \verb{cc_job(lab, id)} finds it again.
}
\details{
\describe{
\item{\code{x$state}}{queued, running, done, failed or cancelled.}
\item{\code{x$progress}}{The stage, how much of it is done, and its length (0 where unknown).}
\item{\code{x$done()}}{As its name says.}
\item{\code{x$cancel()}}{Stop it. \verb{result} then raises \verb{Cancelled}, unless the job had ended already.}
\item{\code{x$wait(timeout = NULL)}}{Return when it has ended in any way, reconnecting if the server restarts. Raises \verb{TimedOut}.}
\item{\code{x$result(timeout = NULL)}}{Wait, and return what the job made: a result, a release, or a list of releases.}
}
}
