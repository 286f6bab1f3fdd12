% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_informative_genes}
\alias{cc_informative_genes}
\title{Cluster samples on the significant genes and on other lists, and see which best recovers \verb{label}}
\description{
Cluster samples on the significant genes and on other lists, and see which best recovers \verb{label}.
}
\usage{
cc_informative_genes(lab, results, ..., label, top = NULL, threshold = NULL, wait = TRUE,
  reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{results}{One or more CLEAN results. The samples of all their datasets are clustered together.}
\item{...}{Not used: the arguments after it need their full names.}
\item{label}{The clinical column, in each dataset, that says which samples belong together.}
\item{top}{The length of the list by COPA. By default that of the list of genes significant by CLEAN. It is at least 1.}
\item{threshold}{Call a gene significant when its score is above this. By default it is when its permutation q is at most 0.05 or, if some result has no permutations, when it passes that result's \verb{max_q}. It is at least 0.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
For each list, the samples' tree and its pair ROC. See \code{\link{cleanclust_informative_genes}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
lists <- cc_informative_genes(lab, list(human_scores, mouse_scores), label = "tissue")
}
}
