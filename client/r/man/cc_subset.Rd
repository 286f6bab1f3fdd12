% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_subset}
\alias{cc_subset}
\title{Store some of a dataset's samples as the dataset \verb{name}, with their values as they are}
\description{
Store some of a dataset's samples as the dataset \verb{name}, with their values as they are.
}
\usage{
cc_subset(lab, dataset, ..., name, where = NULL, samples = NULL, groups = NULL,
  wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{dataset}{A dataset's name, perhaps pinned: unc@2.}
\item{...}{Not used: the arguments after it need their full names.}
\item{name}{The new dataset's name.}
\item{where}{Conditions on clinical columns, such as \verb{er == 1}, \verb{age >= 50}, \verb{stage in (I, II)} or \verb{grade is not missing}.}
\item{samples}{Samples by name. They keep the dataset's order.}
\item{groups}{A result of subtypes or validate, whose groups are the column \verb{group} in the conditions.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
The subset. Its \verb{parent} is the version that it was cut from. See \code{\link{cleanclust_dataset}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
er <- cc_subset(lab, "scanb", where = "er == 1", name = "scanb_er")
}
}
