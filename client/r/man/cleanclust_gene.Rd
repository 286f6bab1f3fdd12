% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_gene}
\alias{cleanclust_gene}
\title{The members of Gene objects}
\description{
What \verb{gene} returns.
}
\details{
\describe{
\item{\code{x$gene_id}}{its Entrez id, or the id as written where the species has no gene table.}
\item{\code{x$accessions}}{its Ensembl and other ids.}
\item{\code{x$sets}}{the sets that hold it: collection, set_id, name, size, part and url.}
\item{\code{x$orthologs}}{species, gene_id, symbol, and the ortholog \verb{table} that says so.}
\item{\code{x$datasets}}{the newest version of each \verb{dataset} that measures it, its \verb{samples}, and the gene's \verb{rows}.}
\item{\code{x$results}}{newest first: result, kind, dataset, what, value, detail, label, created and created_by.}
}
}
