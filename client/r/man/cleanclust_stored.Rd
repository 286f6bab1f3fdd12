% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_stored}
\alias{cleanclust_stored}
\title{The members of Stored objects}
\description{
Something stored, which never changes. Its tables are fetched when they are first read.
}
\details{
\describe{
\item{\code{x$parameters}}{every parameter, with defaults filled in.}
\item{\code{x$summary}}{counts and other single values.}
\item{\code{x$notes}}{what was unmapped, merged or left out; \verb{noted} lists the ids.}
\item{\code{x$note_codes}}{the code of each note.}
\item{\code{x$table_names}}{the tables that \verb{read} gives.}
\item{\code{x$read(table, ..., columns = NULL, where = NULL, offset = NULL, limit = NULL)}}{One of \verb{table_names}. Changing the frame changes nothing else.

The server sends only the \verb{columns} asked for, and of the rows \verb{where} conditions such as "q < 0.05" hold, at most \verb{limit} after the first \verb{offset}.}
\item{\code{x$noted(code = NULL)}}{The ids behind the notes, as columns \verb{code} and \verb{item}.}
}
}
