% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_preview}
\alias{cleanclust_preview}
\title{The members of Preview objects}
\description{
How an import would read its table. Printing it gives a summary.
}
\details{
\describe{
\item{\code{x$refusal}}{why the import would be refused, or NULL.}
\item{\code{x$first_rows}}{where the table itself is refused, how it begins. The other attributes are then empty.}
\item{\code{x$id_column}}{the heading of the column of ids.}
\item{\code{x$first_ids}}{the first few ids.}
\item{\code{x$rows}}{the number of rows.}
\item{\code{x$mapped}}{how many rows have a gene, or NULL without a gene table.}
\item{\code{x$samples}}{the samples' names.}
\item{\code{x$left_out}}{the columns and rows that would be left out, each with the code of its note.}
\item{\code{x$scale}}{what the values look like before any transform: "counts", "unlogged" or "logged".}
\item{\code{x$lowest}}{the lowest value before any transform.}
\item{\code{x$highest}}{the highest.}
\item{\code{x$notes}}{the notes that the dataset would have.}
\item{\code{x$clinical}}{each clinical field in words, with its values and how many samples have one.}
\item{\code{x$facts()}}{The summary, as pairs of a topic and what was found.}
}
}
