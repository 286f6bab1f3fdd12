# Labs, datasets, results and jobs: each holds its Python object, whose members `$` reaches.

new_object <- function(x) {
  # An environment, so that c(first, second) is a list of the two.
  object <- list2env(x[c("handle", "fields", "methods", "id")], parent = emptyenv())
  class(object) <- paste0("cleanclust_", c(x$classes, "object"))
  lockEnvironment(object, bindings = TRUE)
  object
}

own <- function(object, part) get(part, object, inherits = FALSE)

is_gone <- function(object) reticulate::py_is_null_xptr(own(object, "handle"))

handle_of <- function(object) {
  if (is_gone(object)) fail(format(object), kind = "not_applicable", reason = "failed_precondition")
  own(object, "handle")
}

names.cleanclust_object <- function(x) as.character(unlist(c(own(x, "fields"), own(x, "methods"))))

.DollarNames.cleanclust_object <- function(x, pattern = "") grep(pattern, names(x), value = TRUE)

`[[.cleanclust_object` <- function(x, i, ...) {
  if (!is.character(i) || length(i) != 1 || !i %in% names(x)) {
    fail("There is no `", toString(i), "` here. Use one of: ", toString(names(x)), ".",
         kind = "not_found", reason = "not_found")
  }
  if (!i %in% own(x, "methods")) return(answer(bridge()$field(handle_of(x), i)))
  if (i == "plot") return(function(...) plot(x, ...))
  function(...) invoke(x, i, list(...), sys.call())
}

`$.cleanclust_object` <- function(x, name) x[[name]]

format.cleanclust_object <- function(x, ...) {
  if (!is_gone(x)) return(answer(bridge()$describe(own(x, "handle"))))
  paste0(
    "This object is from another R process. Call connect() again",
    if (nzchar(own(x, "id"))) paste0(", and fetch \"", own(x, "id"), "\" from the store"), "."
  )
}

print.cleanclust_object <- function(x, ...) {
  writeLines(format(x))
  if (!is_gone(x) && inherits(x, "cleanclust_stored")) writeLines(sprintf("Note: %s", x$notes))
  invisible(x)
}

close.cleanclust_lab <- function(con, ...) invoke(con, "close", list())

as.hclust.cleanclust_result <- function(x, ...) {
  if (inherits(x, "cleanclust_scores")) x <- x$clustering
  tree <- if ("linkage" %in% names(x)) x$linkage
  if (is.function(tree)) tree <- tree(...)
  if (is.null(tree)) fail("This ", x$kind, " result has no tree.", kind = "not_applicable", reason = "failed_precondition")
  tree
}

as.dendrogram.cleanclust_result <- function(object, ...) as.dendrogram(as.hclust(object, ...))

plot.cleanclust_result <- function(x, path = NULL, kind = NULL, ...) {
  picture <- invoke(x, "plot", list(path = path, kind = kind, ...), sys.call())
  if (is.null(picture)) return(invisible(x))
  before <- graphics::par(mar = rep(0, 4))
  on.exit(graphics::par(before))
  graphics::plot.new()
  graphics::plot.window(c(0, ncol(picture)), c(0, nrow(picture)), xaxs = "i", yaxs = "i", asp = 1)
  graphics::rasterImage(picture, 0, 0, ncol(picture), nrow(picture))
  invisible(x)
}
