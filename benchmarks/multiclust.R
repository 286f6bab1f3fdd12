# Times R's tools on the work that bench_subtypes.py gives cleanclust. Prints the seconds.
# Usage: Rscript multiclust.R gmm|gap|consensus TABLE, where TABLE is genes x samples with each gene scaled to 0..1.
arguments <- commandArgs(trailingOnly = TRUE)
genes <- as.matrix(read.delim(arguments[2], header = FALSE))
suppressMessages(library(mclust))
library(cluster)
set.seed(0)

best_mixture <- function(values) Mclust(values, G = 1:6, modelNames = c("E", "V"), verbose = FALSE)

work <- list(
  gmm = function() {
    for (row in seq_len(nrow(genes))) {
      values <- genes[row, ]
      best_mixture(values)
      best_mixture(rnorm(length(values), mean(values), sd(values)))
    }
  },
  gap = function() clusGap(t(genes), kmeans, K.max = 8, B = 100, nstart = 5, verbose = FALSE),
  # Its clustering alone: the whole function also draws figures and trees, whatever the number of subsamples.
  consensus = function() {
    ConsensusClusterPlus:::ccRun(
      d = genes, maxK = 8, repCount = 20, diss = FALSE, pItem = 0.8, pFeature = 1, clusterAlg = "km",
      distance = "euclidean", verbose = FALSE
    )
  }
)
cat(system.time(work[[arguments[1]]]())[["elapsed"]])
