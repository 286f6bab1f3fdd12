% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_jobs}
\alias{cc_jobs}
\title{All jobs, oldest first, or only those that are queued or running}
\description{
All jobs, oldest first, or only those that are queued or running.
}
\usage{
cc_jobs(lab, ..., active = FALSE)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{...}{Not used: the arguments after it need their full names.}
\item{active}{Only the jobs that are queued or running.}
}
\value{
A data frame.
}
