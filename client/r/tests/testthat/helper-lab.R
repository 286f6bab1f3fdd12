shared <- new.env()

# One real server for all tests, on the demo's data: "unc" with an outcome, and GO.
demo_lab <- function() {
  skip_if(Sys.getenv("RETICULATE_PYTHON") == "", "RETICULATE_PYTHON does not name a Python with cleanclust")
  if (is.null(shared$lab)) {
    store <- Sys.getenv("DEMO_STORE")
    shared$lab <- connect(if (nzchar(store)) store else tempfile(fileext = ".duckdb"))
    if (!nzchar(store)) reticulate::import("cleanclust.demo")$load(handle_of(shared$lab))
  }
  shared$lab
}

demo_scores <- function() {
  lab <- demo_lab()
  cc_clean(lab, cc_cluster(lab, "unc", top = 600), "go:bp", permutations = 0)
}

small_matrix <- function() {
  set.seed(1)
  genes <- c("ESR1", "FOXA1", "GATA3", "KRT5", "MKI67", "AURKA", "CDK1", "BUB1")
  matrix(round(rnorm(48, 8), 3), 8, dimnames = list(genes, c("a-1", "2b", "NA?", "d d", "e", "f")))
}

expect_refused <- function(code, words) expect_error(code, words, class = "cleanclust_invalid_input")
