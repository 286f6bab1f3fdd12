% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cc_create_token}
\alias{cc_create_token}
\title{Make a token}
\description{
Make a token. For admins.
}
\usage{
cc_create_token(lab, name, ..., role = NULL)
}
\arguments{
\item{lab}{What \code{\link{connect}} returns.}
\item{name}{Whose it is. Results record this name.}
\item{...}{Not used: the arguments after it need their full names.}
\item{role}{What the token may do. It is reader, analyst or admin. Default: analyst.}
}
\value{
Its secret, which cannot be shown again.
}
\examples{
\dontrun{
secret <- cc_create_token(lab, "ana", role = "reader")
}
}
