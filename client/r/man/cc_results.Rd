% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_results}
\alias{cc_results}
\title{List the stored results, oldest first}
\description{
List the stored results, oldest first.
}
\usage{
cc_results(lab, kind = NULL, ..., dataset = NULL, by = NULL, since = NULL, until = NULL,
  search = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{kind}{Only results of this analysis.}
\item{...}{Not used: the arguments after it need their full names.}
\item{dataset}{Only results that were made from this dataset: any version, or a pinned one.}
\item{by}{Only results that this token asked for.}
\item{since}{Only results from this date or time on, as in 2027-01-31. It is UTC unless it says otherwise.}
\item{until}{Only results up to this date, the whole day included, or this time.}
\item{search}{Only results that have each of these words in their id, labels, inputs or parameters.}
}
\value{
For each: id, kind, inputs, created, created_by, label, the parameters that are not defaults, and its headline numbers.
}
\examples{
\dontrun{
mine <- cc_results(lab, "subtypes", dataset = "unc", by = "ana", search = "figure")
}
}
