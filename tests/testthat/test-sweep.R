test_that("random problems agree with brute force and the theorems", {
  findings <- do.call(rbind, lapply(1:250, sweep_seed))
  faults <- findings[!findings[, 1] %in% c("right", "accuracy warning"), , drop = FALSE]
  expect_gt(sum(findings[, 1] == "right"), 1000)
  expect_identical(paste(faults[, 1], faults[, 2], faults[, 3]), character())
})

test_that("the judge tells each kind of fault from a right number", {
  judge <- new_judge()
  judge$equal("a", 1 + 1e-13, c(1, 0), 0)
  judge$equal("b", 1 + 1e-8, c(1, 0), 1)
  judge$equal("c", 1 + 1e-10, c(1, 0), 1e-12)
  judge$equal("d", NaN, c(1, 0))
  judge$at_least("e", 1, c(Inf, 0))
  expect_identical(
    vapply(judge$findings, `[[`, "", "verdict"), c("right", "wrong number", "dishonest error", "NaN", "wrong number")
  )
})
