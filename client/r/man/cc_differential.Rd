% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_differential}
\alias{cc_differential}
\title{Test each row against a clinical column or given groups, as limma does, with voom for counts}
\description{
Test each row against a clinical column or given groups, as limma does, with voom for counts.
}
\usage{
cc_differential(lab, dataset, ..., by = NULL, reference = NULL, covariates = NULL,
  level = NULL, labels = NULL, groups = NULL, categorical = NULL, patient = NULL,
  wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{dataset}{A dataset's name, perhaps pinned: unc@2.}
\item{...}{Not used: the arguments after it need their full names.}
\item{by}{The clinical column to test: two levels, several, or a number.}
\item{reference}{The level that the others are compared with. By default one that is named like a control, or else the first.}
\item{covariates}{Clinical columns to adjust for. In a paired design, name the column of the pairs.}
\item{level}{Of several levels, the one to test against the reference. By default an F test asks whether any differs.}
\item{labels}{Your own groups: each sample's id, and its group. Give a named vector or a named list by sample, or a file.}
\item{groups}{A result that grouped these samples on other measurements.}
\item{categorical}{Clinical columns whose numbers are labels, not measurements.}
\item{patient}{The column that names each sample's patient, or \verb{sample} where all are independent. By default it is told from the columns' names, or TCGA barcodes.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
Each row's change and test, strongest first. \verb{enrich} and \verb{gsea} take it. See \code{\link{cleanclust_differential}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
changed <- cc_differential(lab, "airway", by = "dex", reference = "control",
  covariates = c("cell"))
}
}
