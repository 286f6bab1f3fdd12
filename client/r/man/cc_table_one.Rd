% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_table_one}
\alias{cc_table_one}
\title{Describe groups by every clinical column, as a paper's Table 1 does}
\description{
Describe groups by every clinical column, as a paper's Table 1 does. It stores nothing.
}
\usage{
cc_table_one(lab, groups, ..., by = NULL, columns = NULL, categorical = NULL,
  patient = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{groups}{A result that groups samples, or a test of their survival. Or a dataset, with \verb{by}.}
\item{...}{Not used: the arguments after it need their full names.}
\item{by}{The clinical column whose values are the groups.}
\item{columns}{The clinical columns to describe. By default all but ids and outcomes.}
\item{categorical}{Columns of numbers to count by value, and not to give as medians.}
\item{patient}{The clinical column that names patients, or sample to count every sample. By default it is found as for an outcome.}
}
\value{
\verb{variable}, \verb{level}, \verb{all} and each group as text, then the \verb{test}, its \verb{p} and \verb{q}.
}
\examples{
\dontrun{
cc_table_one(lab, "unc", by = "er")
}
}
