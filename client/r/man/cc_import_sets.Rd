% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_import_sets}
\alias{cc_import_sets}
\title{Store gene sets as the next release of the collection \verb{name}}
\description{
Store gene sets as the next release of the collection \verb{name}.
}
\usage{
cc_import_sets(lab, name, sets, ..., species, layout = NULL, id_column = NULL,
  probes = NULL, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{name}{The collection's name.}
\item{sets}{GMT, GMX, or a file or table whose rows are a set and a gene. A named list of each set's genes will do too.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{A common name, a scientific name or an NCBI taxon id.}
\item{layout}{The file's layout, where neither its name nor its shape tells. It is gmt, gmx or pairs.}
\item{id_column}{In GMT or GMX, whether a set's id is its field 1 or, as in Reactome's, 2. By default it is told from them. It is at least 1 and at most 2.}
\item{probes}{For sets of probes: a table of probe and gene, or GEO's platform annotation.}
\item{wait}{FALSE returns a \verb{Job} at once. Default TRUE.}
\item{reuse}{FALSE computes again where a stored result has the same provenance.}
\item{pin}{releases to use in place of the newest, such as c("genes@1").}
\item{request_id}{a text of yours; a second call with the same text gets the first one's job.}
}
\value{
The release. See \code{\link{cleanclust_release}}, \code{\link{cleanclust_job}}.
}
\examples{
\dontrun{
cc_import_sets(lab, "hallmark", "h.all.gmt", species = "human")
}
}
