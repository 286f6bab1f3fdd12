% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_score_samples}
\alias{cc_score_samples}
\title{Give each sample a score for each module, gene set or signature}
\description{
Give each sample a score for each module, gene set or signature.
}
\usage{
cc_score_samples(lab, dataset, sets = NULL, ..., up = NULL, down = NULL, species = NULL,
  method = NULL, name = NULL, seed = NULL, wait = TRUE, reuse = NULL, pin = NULL,
  request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{dataset}{The dataset whose samples are scored.}
\item{sets}{Collections, as in hallmark or go:bp, or results that provide sets, such as CLEAN's modules. They may come from another dataset or species. Or a named list of your own: list(mine = genes), or with signs list(mine = list(up = genes, down = genes)) or list(mine = list(MKI67 = 1, ESR1 = -1)).}
\item{...}{Not used: the arguments after it need their full names.}
\item{up}{The genes that raise the score of one more set, which is called signature.}
\item{down}{The genes that lower it.}
\item{species}{The species of the genes that you list. By default the dataset's.}
\item{method}{The mean of the standardised genes, ssGSEA (which depends on no other sample), or GSVA. It is mean, ssgsea or gsva. Default: mean.}
\item{name}{The new dataset's name. By default it is made from the dataset, the sets and the method, and is yours alone.}
\item{seed}{Seeds the random sets. Default: 0.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
A dataset of sets x samples. Its \verb{sets} says how many genes of each were found, and whether they move together here. See \code{\link{cleanclust_dataset}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
levels <- cc_score_samples(lab, "duke", sets = c("hallmark"), method = "gsva")
}
}
