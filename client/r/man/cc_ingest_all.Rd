% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_ingest_all}
\alias{cc_ingest_all}
\title{Download genes, go, kegg, transfac, homologene and orthologs, each as a job of its own}
\description{
Download genes, go, kegg, transfac, homologene and orthologs, each as a job of its own.

A source that fails does not stop the others, unless it is the gene table; the error comes at the end. One that has nothing for the species is passed over with a warning.
}
\usage{
cc_ingest_all(lab, ..., species = NULL, skip = c(), loaded = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{...}{Not used: the arguments after it need their full names.}
\item{species}{default human. Several share the large downloads: about 1.5 GB, most of it gene2go.}
\item{skip}{the sources to leave out. KEGG is free for academic use only.}
\item{loaded}{called with each release as soon as it stands.}
}
\value{
See \code{\link{cleanclust_release}}.
}
