# R's values from the tagged lists that cleanclust_r/answers.py writes.

from_python <- function(x) {
  value <- switch(x$type,
    null = return(NULL),
    double = {
      numbers <- readBin(x$bytes, "double", length(x$bytes) / 8)
      replace(numbers, is.nan(numbers), NA)
    },
    integer = readBin(x$bytes, "integer", length(x$bytes) / 4),
    logical = as.logical(readBin(x$bytes, "integer", length(x$bytes) / 4)),
    character = replace(as.character(unlist(x$texts)), as.logical(x$missing), NA),
    factor = structure(
      from_python(x$codes), levels = from_python(x$levels), class = c(if (x$ordered) "ordered", "factor")
    ),
    list = lapply(x$items, from_python),
    ragged = {
      sizes <- from_python(x$sizes)
      unname(split(from_python(x$cells), factor(rep(seq_along(sizes), sizes), seq_along(sizes))))
    },
    array = array(from_python(x$cells), unlist(x$shape)),
    frame = structure(
      lapply(x$columns, from_python), class = "data.frame",
      row.names = if (is.null(x$index)) .set_row_names(x$rows) else from_python(x$index)
    ),
    tree = structure(lapply(x$parts, from_python), class = "hclust"),
    figure = structure(
      readBin(x$pixels, "integer", length(x$pixels) / 4, endian = "little"),
      dim = c(x$height, x$width), class = "nativeRaster", channels = 4L
    ),
    object = new_object(x)
  )
  if (!is.null(x$names)) names(value) <- from_python(x$names)
  for (name in names(x$attributes)) attr(value, name) <- from_python(x$attributes[[name]])
  value
}
