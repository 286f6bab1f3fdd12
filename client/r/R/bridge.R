# Calls into Python. Values cross as plain lists, text and bytes, because reticulate's own conversion
# depends on its version and on those of NumPy and pandas, and turns NA into numbers or "NA".

state <- new.env()

connect <- function(target = NULL, ..., token = NULL, certificate = NULL) {
  settings <- grep("^CLEANCLUST_", names(Sys.getenv()), value = TRUE)
  bridge()$take_settings(as.list(settings), lapply(settings, Sys.getenv))
  invoke(NULL, "connect", c(list(target = target, token = token, certificate = certificate), list(...)), sys.call())
}

bridge <- function() {
  if (is.null(state$bridge)) {
    folder <- system.file("python", package = "cleanclust")
    state$bridge <- tryCatch(reticulate::import_from_path("cleanclust_r", folder), error = function(error) {
      fail(
        "The Python client of cleanclust cannot be loaded. Install it, set RETICULATE_PYTHON to the Python ",
        "that has it, and restart R.\n", conditionMessage(error),
        kind = "unavailable", reason = "unavailable"
      )
    })
  }
  state$bridge
}

# The body of every cc_ function. Only what the user gave is sent, so the defaults are not R's.
call_lab <- function(method) {
  frame <- parent.frame()
  call <- sys.call(-1)
  own <- setdiff(names(formals(sys.function(-1))), "...")
  given <- Filter(function(name) !eval(bquote(missing(.(as.name(name)))), frame), own)
  if (!"lab" %in% given || !inherits(frame$lab, "cleanclust_lab")) {
    fail("lab: the first argument should be what connect() returns.", call = call)
  }
  arguments <- lapply(stats::setNames(nm = setdiff(given, "lab")), get, frame)
  further <- if (exists("...", frame, inherits = FALSE)) eval(quote(list(...)), frame)
  if (!all(nzchar(names_of(further)))) fail("Too many arguments without a name. Name each option.", call = call)
  invoke(frame$lab, method, c(arguments, further), call)
}

# Calls a method of an object, or with no object a function of the client.
invoke <- function(object, name, arguments, call = NULL) {
  keys <- names_of(arguments)
  if (anyDuplicated(keys[nzchar(keys)])) fail("An argument is given twice.", call = call)
  sent <- unname(Map(to_python, arguments, ifelse(nzchar(keys), keys, "An argument")))
  answer(bridge()$call(if (!is.null(object)) handle_of(object), name, as.list(keys), sent), call)
}

answer <- function(reply, call = NULL) {
  if (reply$type == "error") fail(reply$message, kind = reply$kind, reason = reply$reason, call = call)
  if (reply$type == "interrupt") {
    signalCondition(structure(list(message = "", call = call), class = c("interrupt", "condition")))
    invokeRestart("abort")
  }
  if (reply$type == "null") invisible() else from_python(reply)
}

fail <- function(..., kind = "invalid_input", reason = "invalid_argument", call = NULL) {
  classes <- unique(c(paste0("cleanclust_", kind), "cleanclust_error"))
  stop(errorCondition(paste0(...), reason = reason, class = classes, call = call))
}

names_of <- function(x) if (is.null(names(x))) character(length(x)) else names(x)
