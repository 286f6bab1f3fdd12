# Times sva's ComBat on the work that bench_derived.py gives cleanclust. Prints the seconds.
# Usage: Rscript combat.R VALUES SAMPLES, where VALUES holds genes x samples as doubles, row by row.
arguments <- commandArgs(trailingOnly = TRUE)
samples <- read.delim(arguments[2])
values <- matrix(readBin(arguments[1], "double", file.size(arguments[1]) / 8), ncol = nrow(samples), byrow = TRUE)
suppressMessages(library(sva))
time <- system.time(suppressMessages(ComBat(values, samples$batch, model.matrix(~condition, samples))))
cat(time[["elapsed"]], "\n")
