% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_changed_genes}
\alias{cleanclust_changed_genes}
\title{The members of ChangedGenes objects}
\description{
Row ids, strongest first. \verb{enrich} takes the rows that their \verb{result} tested as its background.
}
