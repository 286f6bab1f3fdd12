% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_gsea}
\alias{cc_gsea}
\title{Find the sets whose genes gather at the top or the bottom of a ranking}
\description{
Find the sets whose genes gather at the top or the bottom of a ranking.
}
\usage{
cc_gsea(lab, ranking, sets, ..., species = NULL, column = NULL, id_column = NULL,
  repeats = NULL, set_size = NULL, seed = NULL, wait = TRUE, reuse = NULL, pin = NULL,
  request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{ranking}{A result that ranks genes, such as that of differential or prognosis. Or your own: a named vector of numbers by gene, a .rnk file, or a table or its file.}
\item{sets}{Collections, as in go, go:bp, go@3 or human/go, or results that provide sets. Each is tested on its own.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{The species of your own ranking. By default the first collection's; ids in another species' spelling are then refused.}
\item{column}{In a table of more than two columns, the one to rank by, such as DESeq2's stat or limma's t: its heading, or its number from 1.}
\item{id_column}{The table's column of genes, where several could be.}
\item{repeats}{The value of a gene that your own ranking lists more than once: the mean, or the one furthest from 0. By default the mean, unless over a tenth of the rows repeat an id, which is refused. It is mean or extreme.}
\item{set_size}{The least and the most ranked genes of an eligible set, or the least alone. Default: 15, 500.}
\item{seed}{Seeds the random sets. Default: 0.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
Every eligible set, best first, in its \verb{table}. From \verb{differential} or \verb{prognosis}, its p allows for the correlation of genes. From a bare ranking it cannot, and is too small. See \code{\link{cleanclust_ranked_sets}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
table <- cc_gsea(lab, changed, sets = c("go:bp"))$table
}
}
