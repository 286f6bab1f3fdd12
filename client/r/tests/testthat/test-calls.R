test_that("attaching the package hides nothing of R's", {
  ours <- getNamespaceExports("cleanclust")
  expect_identical(ours[!startsWith(ours, "cc_")], "connect")
  expect_false(any(vapply(c("base", "stats", "utils"), function(p) "connect" %in% getNamespaceExports(p), NA)))
})

test_that("every method of the lab has its function", {
  expect_setequal(c("connect", paste0("cc_", names(demo_lab()))), getNamespaceExports("cleanclust"))
})

test_that("errors are conditions with the server's message and reason", {
  lab <- demo_lab()
  error <- expect_error(cc_cluster(lab, "unc", method = "avg"), "^method: ", class = "cleanclust_invalid_input")
  expect_identical(error$reason, "invalid_option")
  expect_identical(conditionCall(error)[[1]], quote(cc_cluster))
  expect_error(cc_dataset(lab, "absent"), "absent", class = "cleanclust_not_found")
  failed <- expect_error(cc_import_dataset(lab, "raw", 2^(small_matrix() + 4), species = "human"), class = "cleanclust_error")
  expect_identical(failed$reason, "needs_transform")
})

test_that("a slip in a call is refused, and never ignored", {
  lab <- demo_lab()
  expect_refused(cc_cluster("unc"), "connect")
  expect_refused(cc_cluster(lab), "dataset")
  expect_refused(cc_cluster(lab, "unc", "pearson"), "without a name")
  expect_refused(cc_cluster(lab, "unc", meth = "ward"), "meth")
  expect_refused(cc_cluster(lab, "unc", top = NA), "top: is NA")
  expect_refused(cc_cluster(lab, "unc", top = 10.5), "whole number")
  expect_refused(cc_cluster(lab, y ~ x), "class formula")
  expect_refused(cc_import_sets(lab, "twice", list(a = "ESR1", a = "KRT5"), species = "human"), "'a' twice")
})

test_that("wait = FALSE gives a job", {
  lab <- demo_lab()
  job <- cc_cluster(lab, "unc", top = 70, wait = FALSE)
  expect_s3_class(job, "cleanclust_job")
  expect_identical(job$result(timeout = 60)$id, lab$cluster("unc", top = 70)$id)
  expect_identical(cc_job(lab, job$id)$state, "done")
})

test_that("an interrupt is R's own, and cancels the job", {
  skip_on_os("windows")
  lab <- demo_lab()
  before <- cc_jobs(lab)$id
  system(sprintf("(sleep 1; kill -INT %d)", Sys.getpid()), wait = FALSE)
  outcome <- tryCatch(cc_cluster(lab, "unc", method = "csimm", sweeps = 5000), interrupt = function(signal) "interrupted")
  expect_identical(outcome, "interrupted")
  job <- cc_job(lab, setdiff(cc_jobs(lab)$id, before))
  expect_error(job$result(timeout = 60), class = "cleanclust_cancelled")
})
