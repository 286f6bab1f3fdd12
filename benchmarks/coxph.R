# Prints the seconds that coxph takes for one gene: the mean of a loop over a table's rows.
library(survival)
files <- commandArgs(trailingOnly = TRUE)
genes <- as.matrix(read.delim(files[1], row.names = 1))
clinical <- read.delim(files[2])
outcome <- Surv(clinical$time, clinical$event)
fit <- function(row) coxph(outcome ~ scale(genes[row, ]))
invisible(fit(1))
cat(system.time(for (row in seq_len(nrow(genes))) fit(row))[["elapsed"]] / nrow(genes))
