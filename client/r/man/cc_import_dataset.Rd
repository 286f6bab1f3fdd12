% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_import_dataset}
\alias{cc_import_dataset}
\title{Store a table of genes x samples as the next version of the dataset \verb{name}}
\description{
Store a table of genes x samples as the next version of the dataset \verb{name}.
}
\usage{
cc_import_dataset(lab, name, expression, ..., species, clinical = NULL, probes = NULL,
  transform = NULL, floor = NULL, transpose = NULL, clinical_by_position = FALSE,
  samples = NULL, id_column = NULL, preview = FALSE, wait = TRUE, reuse = NULL,
  pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{name}{The dataset's name.}
\item{expression}{Genes in rows and samples in columns: delimited text, Excel, Parquet, GCT, CDT, a GEO file or .h5ad. A matrix, data frame, ExpressionSet or SummarizedExperiment will do too.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{A common name, a scientific name or an NCBI taxon id.}
\item{clinical}{Tables with a row for each sample or patient, or CLS files. A later column replaces one of its name.}
\item{probes}{The gene of each probe: two columns, or a GEO platform file.}
\item{transform}{What to do to the values: nothing; keep them as read counts, with TMM log-CPM; log2 of x + 1; log2 of counts per million; or quantile normalisation and then log2. Needed if a value is above 100. It is none, counts, log2, log2_cpm or quantile.}
\item{floor}{Lower values are raised to this before the transform. Needed for the log of negative values.}
\item{transpose}{Whether samples are in rows. By default they are in columns, and a table that seems otherwise is refused.}
\item{clinical_by_position}{A clinical table that names no sample has its rows in the order of the samples.}
\item{samples}{The samples to take, in the table's order: names, or patterns such as *_count. By default all.}
\item{id_column}{The column of ids, by its name or its number from 1. By default it is told by the values.}
\item{preview}{Store nothing, and tell how the table would be read.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
The dataset, or with \verb{preview} a \verb{Preview} of how the table would be read. See \code{\link{cleanclust_job}}, \code{\link{cleanclust_dataset}}, \code{\link{cleanclust_preview}}.
}
\examples{
\dontrun{
unc <- cc_import_dataset(lab, "unc", "expression.tsv", species = "human",
  clinical = "clinical.tsv")
}
}
