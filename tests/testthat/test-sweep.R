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

test_that("a warning excuses no false verdict", {
  judge <- new_judge()
  withCallingHandlers(warning("The gap is open."), warning = judge$warn)
  judge$bound("a", 1, 1 + 1e-10, 1e-9)
  judge$bound("b", 1, 1 + 1e-8, 1e-9)
  judge$claim("c", NA)
  expect_identical(vapply(judge$findings[-1], `[[`, "", "verdict"), c("right", "false verdict", "oracle failed"))
})

test_that("the sweep reads who dominates from the print", {
  found <- compare_risk(model_normal(), list(first = est_linear(2), second = est_linear(1)))
  expect_identical(said_to_dominate(found), c(FALSE, TRUE))
})

test_that("the oracles of games agree with known values", {
  found <- column_integrals(function(x) cbind(dnorm(x) * (x > 1 / 3), abs(x - 0.1) * dnorm(x, 0.1)), -12:12, 1e-11)
  expect_equal(found$value, c(pnorm(-1 / 3), sqrt(2 / pi)), tolerance = 1e-9)
  game <- normal_game(c(-1, 1), shift = 0, se = 1)
  two_points <- integral(function(x) dnorm(x) / cosh(x), c(-40, 0, 40)) * exp(-0.5)
  for (loss in list(squared_game_loss(), game_loss(NULL, function(t, a) (a - t)^2))) {
    expect_equal(least_game_risk(game, loss, c(-1, 1), c(0.5, 0.5), 1e-11)[1], two_points, tolerance = 1e-9)
  }
  expect_equal(radial_risks(identity, c(0, 2), 4)$value, c(4, 4), tolerance = 1e-9)
})
