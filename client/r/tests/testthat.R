library(testthat)
library(cleanclust)

test_check("cleanclust")
