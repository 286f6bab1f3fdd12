# Prints the median seconds of limma's whole analysis, with the table already read.
# Arguments: "counts" or "logged", the values, the samples, the tested column and a covariate.
suppressMessages(library(edgeR))
given <- commandArgs(TRUE)
values <- as.matrix(read.delim(given[2], row.names = 1))
samples <- read.delim(given[3])
analyse <- function() {
  design <- model.matrix(reformulate(given[5:4]), samples)
  if (given[1] == "counts") {
    counts <- DGEList(values[filterByExpr(values, design), ])
    fit <- eBayes(lmFit(voom(calcNormFactors(counts), design), design))
  } else {
    fit <- eBayes(lmFit(values, design), trend = TRUE)
  }
  topTable(fit, ncol(design), Inf)
}
invisible(analyse())
cat(median(replicate(3, system.time(analyse())[["elapsed"]])))
