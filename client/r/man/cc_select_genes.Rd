% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_select_genes}
\alias{cc_select_genes}
\title{Rank a dataset's rows by how they vary between samples, and keep the best}
\description{
Rank a dataset's rows by how they vary between samples, and keep the best.
}
\usage{
cc_select_genes(lab, dataset, ..., ranking = NULL, count = NULL, fdr = NULL, seed = NULL,
  wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{dataset}{A dataset's name, perhaps pinned: unc@2.}
\item{...}{Not used: the arguments after it need their full names.}
\item{ranking}{What ranks the genes. It is sd, cv, cv_guided, poly or a result that ranks genes. Default: sd.}
\item{count}{How many genes to keep. It is poly, gmm or a number such as 500 or 1\%. Default: 1000.}
\item{fdr}{Count the gmm genes at this false discovery rate, as the paper does, and not as the excess over chance. It is above 0 and below 1.}
\item{seed}{Recorded with the result. No selection depends on it. Default: 0.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
The chosen genes, best first. See \code{\link{cleanclust_selection}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
chosen <- cc_select_genes(lab, "unc", ranking = "poly", count = "1\%")
}
}
