library(testthat)
library(minimaxr)

test_check("minimaxr")
