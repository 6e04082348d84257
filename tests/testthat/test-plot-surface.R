trial <- model_two_arms(model_binomial(4), model_binomial(6))
two_rules <- list(mle = est_mle(), zero = est_constant(0))

drawn_with <- function(plot, geom) {
  at <- which(vapply(plot$layers, function(layer) inherits(layer$geom, geom), NA))
  lapply(at, ggplot2::layer_data, plot = plot)
}

test_that("a surface has a tile for each theta, and contours at its own values", {
  found <- risk_curve(trial, two_rules)
  plot <- autoplot(found)
  expect_identical(nrow(drawn_with(plot, "GeomRect")[[1]]), nrow(found))
  contours <- subset(drawn_with(plot, "GeomPath")[[1]], PANEL == 2)
  expect_lt(max(abs((5 * (contours$y - contours$x)^2 + 0.5) %% 1 - 0.5)), 0.01)
})

test_that("thetas on a line are drawn as curves, and scattered ones as points", {
  named <- drawn_with(autoplot(risk_curve(trial, est_mle()), line = rbind(c(0, 0.5), c(1, 0.5))), "GeomLine")[[1]]
  expect_equal(named$y, named$x * (1 - named$x) / 4 + 0.25 / 6)
  p <- seq(0, 1, 0.05)
  expect_equal(drawn_with(autoplot(risk_curve(trial, est_mle(), theta = cbind(0.5, p))), "GeomLine")[[1]]$x, p)
  scattered <- autoplot(risk_curve(trial, est_mle(), theta = cbind(p, p^2)))
  expect_equal(drawn_with(scattered, "GeomPoint")[[1]]$y, p^2)
  expect_error(
    autoplot(risk_curve(model_binomial(3), est_mle()), line = rbind(0, 1)), "several", class = "minimaxr_error"
  )
  expect_error(autoplot(risk_curve(trial, est_mle()), line = c(0, 1)), "two different ends", class = "minimaxr_error")
})

test_that("summaries are marked where they lie", {
  for (found in list(
    max_risk(trial, est_mle()), min_coverage(trial, ci_score()), test_size(trial, ci_wald(), null = 0)
  )) {
    mark <- drawn_with(autoplot(found), "GeomPoint")[[1]]
    expect_equal(c(mark$x, mark$y), found$theta[[1]])
  }
})

test_that("a caption explains just the lines that are drawn", {
  caption <- function(found, ...) as.vector(autoplot(found, ...)$labels$caption)
  power <- power_curve(trial, ci_score(), null = 0.1)
  expect_match(caption(power), "Black lines .* theta\\[2\\] - theta\\[1\\] = 0.1, is dashed")
  expect_no_match(caption(power, line = rbind(c(0, 0), c(1, 1))), "Black|dashed")
  expect_no_match(caption(rbind(power, power_curve(trial, list(other = ci_wald()), null = 0.3))), "dashed")
  expect_match(caption(coverage_curve(trial, ci_score())), "95%. Black lines follow that level")
})

test_that("each place has the colour of the rule that is best there", {
  tiles <- drawn_with(autoplot(compare_risk(trial, two_rules)), "GeomRect")[[1]]
  lead <- (tiles$y - tiles$x)^2 - tiles$x * (1 - tiles$x) / 4 - tiles$y * (1 - tiles$y) / 6
  expect_identical(sum(table(sign(round(lead, 9)), tiles$fill) > 0), 3L)
})

test_that("a test's regions are drawn over the counts", {
  tiles <- drawn_with(autoplot(estimates(trial, ~ x[2] > x[1] + 1)), "GeomRect")[[1]]
  expect_identical(nrow(tiles), 35L)
  expect_identical(sum(table(tiles$y > tiles$x + 1, tiles$fill) > 0), 2L)
})

test_that("the tiles of three cells fill the triangle", {
  counts <- subset(expand.grid(a = 0:8, b = 0:8), a + b <= 8)
  found <- risk_curve(
    model_multinomial(5, 3), est_mle(), theta = unname(cbind(counts$a, counts$b, 8 - rowSums(counts))) / 8
  )
  corners <- drawn_with(autoplot(found), "GeomPolygon")[[1]]
  area <- function(tile) abs(sum(tile$x * tile$y[c(2:6, 1)] - tile$y * tile$x[c(2:6, 1)])) / 2
  expect_equal(sum(vapply(split(corners, corners$group), area, 0)), sqrt(3) / 4, tolerance = 0.01)
})
