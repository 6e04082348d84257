# Families whose best member hides between the values of an even grid.

# Away from the two points the maximum risk is 1, to all digits.
sweep_tuning_valley <- function(judge) {
  gap <- 2^sample(-4:4, 1)
  points <- gap * (sample(-8:8, 1) + 0:1)
  z <- stats::runif(1, 1, 4)
  found <- judge$run(bquote(tune_estimator(
    model_normal(sd = .(gap / 2 / z), space = space_points(.(points))),
    function(k) ~ if (x > k) .(points[2]) else .(points[1]),
    .(gap * c(-log_uniform(10, 300), log_uniform(10, 300))), loss_zero_one()
  )))
  judge$equal("bottom of a narrow valley", found$value, c(mean(points), 1e-5 * gap))
  off_center <- 2 * abs(found$value - mean(points)) / gap
  judge$equal("risk in a narrow valley", found$risk, c(stats::pnorm(z * (off_center - 1)), 0))
}

# On the whole line, every slope but 1 has an infinite maximum risk.
sweep_tuning_lone_point <- function(judge) {
  n <- sample(20, 1)
  interval <- round(stats::runif(2, c(-1, 1.1), c(0.9, 3)), 1)
  found <- judge$run(bquote(tune_estimator(model_normal(.(n)), function(a) ~ a * mean(x), .(interval))))
  judge$equal("lone finite value", found$value, c(1, 0))
  judge$equal("lone finite risk", found$risk, c(1 / n, 0))
}
