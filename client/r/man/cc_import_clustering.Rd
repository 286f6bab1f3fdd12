% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_import_clustering}
\alias{cc_import_clustering}
\title{Store a clustering of a dataset's rows that was made elsewhere, so that \verb{clean} can score it}
\description{
Store a clustering of a dataset's rows that was made elsewhere, so that \verb{clean} can score it.
}
\usage{
cc_import_clustering(lab, dataset, ..., linkage = NULL, ids = NULL, labels = NULL,
  cdt = NULL, gtr = NULL, atr = NULL, species = NULL, wait = TRUE, reuse = NULL,
  pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{dataset}{The dataset whose rows were clustered.}
\item{...}{Not used: the arguments after it need their full names.}
\item{linkage}{A tree in SciPy's layout: two children, height and size.}
\item{ids}{The row id of each leaf of \verb{linkage}. By default all of the dataset's rows, in order.}
\item{labels}{A flat partition: each row's id, and its group.}
\item{cdt}{TreeView's clustered table.}
\item{gtr}{The gene tree that was written with \verb{cdt}. The Python client finds one that lies beside it.}
\item{atr}{The sample tree that was written with \verb{cdt}, if any.}
\item{species}{First import the CDT's values as the next version of \verb{dataset}, of this species.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
The clustering, as \verb{cluster} returns one. See \code{\link{cleanclust_clustering}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
tree <- cc_import_clustering(lab, "unc", cdt = "unc.cdt")
}
}
