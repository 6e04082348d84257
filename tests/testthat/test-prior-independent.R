trial <- function(n1, n2, ...) model_two_arms(model_binomial(n1), model_binomial(n2), ...)
betas <- function(a, b = a) prior_independent(prior_beta(a, b), prior_beta(a, b))
difference <- ~ theta[2] - theta[1]
robust <- prior_independent(prior_mixture(list(prior_beta(4, 16), prior_beta(1, 1)), c(0.8, 0.2)), prior_beta(1, 1))

# P(Beta(c, d) > Beta(a, b)) is a finite sum for a whole number c.
chance_second_wins <- function(a, b, c, d) {
  i <- seq_len(c) - 1
  sum(exp(lbeta(a + i, b + d) - log(d + i) - lbeta(1 + i, d) - lbeta(a, b)))
}

robust_chance <- function(x, n) {
  a <- c(4, 1) + x[1]
  b <- c(16, 1) + n[1] - x[1]
  weights <- proportions(c(0.8, 0.2) * exp(lbeta(a, b) - lbeta(c(4, 1), c(16, 1))))
  sum(weights * mapply(chance_second_wins, a, b, 1 + x[2], 1 + n[2] - x[2]))
}

test_that("the chance that an arm is better is the finite sum, however small", {
  for (x in list(c(12, 21), c(0, 0), c(200, 200), c(190, 3))) {
    after <- posterior_dist(trial(200, 200), robust, x = x)
    expect_equal(prior_probability(after, 0, 1, of = difference) / robust_chance(x, c(200, 200)), 1, tolerance = 1e-9)
  }
})

test_that("vague priors keep the mass that lies below the smallest double", {
  vague <- prior_independent(prior_gamma(0.001, rate = 1), prior_gamma(0.003, rate = 1))
  expect_equal(
    prior_probability(vague, upper = c(1, 2), of = ~ theta[2] / theta[1]), pbeta(c(1 / 2, 2 / 3), 0.003, 0.001),
    tolerance = 1e-9
  )
  for (x in c(0, 10)) {
    after <- posterior_dist(trial(10, 10), betas(0.001), x = c(x, x))
    expect_equal(prior_probability(after, 0, of = difference), 0.5, tolerance = 1e-9)
  }
  expect_error(confint(after, of = ~ diff(qlogis(theta))), "out of reach")
  expect_error(mean(after, of = ~ diff(qlogis(theta))), "out of reach")
  ratio <- prior_independent(prior_gamma(2, rate = 1), prior_gamma(0.05, rate = 1))
  expect_equal(quantile(ratio, 0.01, of = ~ theta[2] / theta[1]) / qbeta(0.01, 0.05, 2), 1, tolerance = 1e-7)
})

test_that("functions of two arms have their known distributions", {
  normals <- prior_independent(prior_normal(1, 3), prior_normal(5, 4))
  expect_equal(unlist(glance(normals, of = difference)), c(mean = 4, median = 4, mode = 4, sd = 5), tolerance = 1e-6)
  expect_equal(quantile(normals, c(0, 1e-8, 0.9), of = difference), qnorm(c(0, 1e-8, 0.9), 4, 5), tolerance = 1e-9)
  gammas <- prior_independent(prior_gamma(3, rate = 3), prior_gamma(2, rate = 2))
  expect_equal(c(confint(gammas, of = ~ theta[2] / theta[1])), qf(c(0.025, 0.975), 4, 6), tolerance = 1e-9)
  expect_equal(mean(gammas, of = ~ theta[2] / theta[1]), 1.5, tolerance = 1e-9)
  expect_equal(mean(gammas, of = ~ sqrt(3 * theta[1] + 2 * theta[2])), gamma(5.5) / gamma(5), tolerance = 1e-9)
  flat <- betas(1)
  expect_equal(quantile(flat, c(0.3, 0.9), of = ~ abs(diff(theta))), qbeta(c(0.3, 0.9), 1, 2), tolerance = 1e-9)
  expect_equal(mean(flat, of = ~ max(theta)), 2 / 3, tolerance = 1e-9)
  expect_equal(mean(flat, of = ~ abs(diff(theta)) < 0.001), 1 - 0.999^2, tolerance = 1e-9)
  expect_identical(mean(flat, of = ~ theta[2] / theta[1]), Inf)
  expect_equal(median(prior_beta(2, 5), of = ~ qlogis(theta)), qlogis(qbeta(0.5, 2, 5)), tolerance = 1e-9)
})

test_that("functions of the other conjugate priors have theirs", {
  shares <- prior_dirichlet(c(2, 3, 4, 5, 1))
  expect_equal(prior_probability(shares, 0, of = difference), pbeta(0.5, 2, 3), tolerance = 1e-9)
  expect_equal(median(shares, of = ~ sum(theta[1:3])), qbeta(0.5, 9, 6), tolerance = 1e-9)
  expect_error(median(shares, of = ~ max(theta)), "three groups")
  both <- prior_normal_inverse_gamma(0, 4, 3, 2)
  expect_equal(quantile(both, 0.9, of = ~ theta[1] / sqrt(theta[2])), qnorm(0.9) / 2, tolerance = 1e-9)
  expect_equal(quantile(both, 0.9, of = ~ theta[1]), qt(0.9, 6) / sqrt(6), tolerance = 1e-8)
})

test_that("a Bayes test is the same as deciding each outcome by its sum", {
  outcomes <- unname(as.matrix(expand.grid(0:25, 0:30)))
  chances <- apply(outcomes, 1, robust_chance, c(25, 30))
  found <- estimates(trial(25, 30), est_bayes(robust, loss_test(c(-1, 0), type1 = 39)), statistic = outcomes)
  expect_identical(found$estimate, as.double(chances > 0.975))
  tied <- estimates(trial(5, 5), est_bayes(betas(1), loss_test(c(-1, 0))), statistic = cbind(2, 1:3))
  expect_identical(list(tied$estimate, tied$unique), list(c(0, 0, 1), c(TRUE, FALSE, TRUE)))
})

test_that("a test of equivalence under a mixture is the same without short cuts", {
  belief <- prior_mixture(list(robust, betas(8), prior_discrete(cbind(1:4, 1:4) / 5)), c(2, 1, 1))
  table <- function() estimates(trial(7, 9), est_bayes(belief, loss_test(c(-0.15, 0.1))))$estimate
  quick <- table()
  withr::local_options(minimaxr.shortcuts = FALSE)
  expect_identical(table(), quick)
  expect_setequal(quick, 0:1)
})

test_that("a credible interval rejects where its ends miss the null", {
  ends <- estimates(trial(6, 8), ci_credible(robust, 0.8), statistic = unname(as.matrix(expand.grid(0:6, 0:8))))
  mass <- c(outer(dbinom(0:6, 6, 0.5), dbinom(0:8, 8, 0.4)))
  found <- power_curve(trial(6, 8), ci_credible(robust, 0.8), theta = c(0.5, 0.4), null = c(0, 0.1))
  expect_equal(found$power, sum(mass[ends$lower > 0.1 | ends$upper < 0]))
})

test_that("Bayes risks agree with closed forms", {
  flat <- betas(1)
  expect_equal(
    bayes_risk(trial(10, 25), list(est_bayes(flat), est_mle()), flat)$bayes_risk, c(1 / 72 + 1 / 162, 1 / 60 + 1 / 150)
  )
  # The better of two means is 2 / 3 on average, and the better posterior mean after one patient each is 7 / 12.
  expect_equal(
    bayes_risk(trial(1, 1), list(est_bayes(flat), est_best_arm()), flat, loss_regret())$bayes_risk, rep(1 / 12, 2)
  )
  expect_equal(bayes_risk(trial(1, 1), ~ x[2] > x[1], flat, loss_test(c(-1, 0), 3))$bayes_risk, 3 / 24 + 7 / 24)
  expect_equal(bayes_risk(trial(3, 4), ci_credible(robust, 0.8), robust, loss_miss())$bayes_risk, 0.2)
  expect_equal(bayes_risk(trial(2, 2), est_constant(0), flat, loss_absolute())$bayes_risk, 1 / 3)
  rates <- prior_independent(prior_gamma(4, rate = 4), prior_gamma(3, rate = 6))
  counts <- model_two_arms(model_poisson(2), model_poisson(3))
  expect_equal(
    bayes_risk(counts, list(est_mle(), est_bayes(rates)), rates)$bayes_risk, c(1 / 2 + 1 / 6, 1 / 6 + 1 / 18)
  )
  cells <- model_multinomial(4, 3, estimand = difference)
  expect_equal(bayes_risk(cells, est_mle(), prior_dirichlet(c(1, 1, 1)))$bayes_risk, (2 / 3 - 1 / 6) / 4)
})

test_that("other losses and the shortest interval agree with those for one parameter", {
  # With no spread in the first arm, this is a problem of one parameter.
  known <- prior_independent(prior_discrete(0.25), prior_beta(2, 3))
  alone <- function(rule) estimates(model_binomial(9), rule(prior_beta(2, 3)), x = 1)
  paired <- function(rule) estimates(trial(4, 9), rule(known), x = c(2, 1))
  for (loss in list(loss_linex(3), loss_linear(1, 3), loss_power(1.5))) {
    rule <- function(prior) est_bayes(prior, loss)
    expect_equal(paired(rule)$estimate, alone(rule)$estimate - 0.25, tolerance = 1e-6)
  }
  shortest <- function(prior) ci_credible(prior, hpd = TRUE)
  expect_equal(paired(shortest)$upper, alone(shortest)$upper - 0.25, tolerance = 1e-6)
})

test_that("a discrete prior on vectors serves all three models", {
  points <- rbind(c(0.2, 0.4), c(0.4, 0.2), c(0.3, 0.3))
  prior <- prior_discrete(rbind(points, points[1, ]))
  weights <- proportions(c(2, 1, 1) * dbinom(1, 4, points[, 1]) * dbinom(3, 5, points[, 2]))
  expect_equal(tidy(posterior_dist(trial(4, 5), prior, x = c(1, 3)))$weight, weights)
  expect_equal(estimates(trial(4, 5), est_bayes(prior), x = c(1, 3))$estimate, sum(weights * c(0.2, -0.2, 0)))
  expect_equal(prior_probability(prior, 0.2, 0.2, of = difference), 0.5)
  curve <- risk_curve(trial(4, 5), est_bayes(prior), loss_regret(), theta = points)$risk
  expect_equal(bayes_risk(trial(4, 5), est_bayes(prior), prior, loss_regret())$bayes_risk, sum(c(2, 1, 1) / 4 * curve))
  expect_equal(minimax_bounds(trial(4, 5), est_best_arm(), prior, loss_regret())$lower, sum(c(2, 1, 1) / 4 * curve))

  shares <- rbind(c(0.5, 0.5, 0), c(0.2, 0.3, 0.5))
  weights <- proportions(apply(shares, 1, dmultinom, x = c(2, 1, 0), size = 3))
  expect_equal(
    estimates(model_multinomial(3, 3), est_bayes(prior_discrete(shares)), x = c(2, 1, 0))$estimate,
    c(weights %*% shares)
  )

  normals <- rbind(c(0, 1), c(1, 4))
  weights <- proportions(c(prod(dnorm(1:3, 0, 1)), prod(dnorm(1:3, 1, 2))))
  expect_equal(
    estimates(model_normal_mean_variance(3), est_bayes(prior_discrete(normals)), x = 1:3)$estimate, weights[2]
  )
})

test_that("a mixture is weighted by each part's evidence", {
  equal <- prior_discrete(rbind(c(0.5, 0.5)))
  after <- posterior_dist(trial(4, 5), prior_mixture(list(equal, betas(1))), x = c(1, 3))
  expect_equal(
    prior_probability(after, 0, 0, of = difference), proportions(c(dbinom(1, 4, 0.5) * dbinom(3, 5, 0.5), 1 / 30))[1]
  )
  cells <- prior_mixture(list(prior_discrete(rbind(rep(1 / 3, 3))), prior_dirichlet(c(1, 1, 1))))
  weights <- proportions(c(dmultinom(c(3, 1, 0), prob = rep(1, 3)), 1 / 15))
  expect_equal(
    estimates(model_multinomial(4, 3), est_bayes(cells), x = c(3, 1, 0))$estimate,
    weights[1] / 3 + weights[2] * c(4, 2, 1) / 7
  )
  normal <- prior_mixture(list(prior_discrete(rbind(c(0, 1))), prior_normal_inverse_gamma(0, 1, 2, 2)))
  # The first value has a t distribution, and so has the second given the first.
  evidence <- dt(0, 4) / sqrt(2) * dt(1 / sqrt(1.2), 5) / sqrt(1.2)
  expect_equal(
    posterior_dist(model_normal_mean_variance(2), normal, x = 0:1)$weights, proportions(c(prod(dnorm(0:1)), evidence))
  )
})

test_that("a prior is conditioned on the model's space", {
  narrow <- trial(3, 3, space = space_box(c(0, 0), c(0.5, 1)))
  cut <- prior_independent(prior_uniform(0, 0.5), prior_beta(1, 1))
  point <- prior_discrete(rbind(c(0.25, 0.5)))
  expect_equal(
    bayes_risk(narrow, est_best_arm(), prior_mixture(list(point, betas(1)), 1:2), loss_regret())$bayes_risk,
    bayes_risk(narrow, est_best_arm(), prior_mixture(list(point, cut)), loss_regret())$bayes_risk
  )
})

test_that("normal arms without a closed form are solved at the data", {
  arms <- model_two_arms(model_normal(4), model_normal(9))
  parts <- list(prior_normal(0, 0.3), prior_normal(0, 3))
  belief <- prior_independent(prior_mixture(parts), prior_flat())
  control <- mean(posterior_dist(model_normal(4), prior_mixture(parts), statistic = 1))
  expect_equal(estimates(arms, est_bayes(belief), x = c(1, 2))$estimate, 2 - control)
  expect_identical(coverage_curve(arms, ci_credible(belief), theta = c(0, 0), reps = 20)$method, "simulation")
})

test_that("draws, densities and plots describe the same prior", {
  draws <- simulate(robust, 4000, seed = 1)$theta
  expect_equal(colMeans(draws), mean(robust), tolerance = 0.03)
  expect_equal(density(robust, c(0.2, 0.9)), 0.8 * dbeta(0.2, 4, 16) + 0.2)
  curve <- ggplot2::layer_data(autoplot(betas(1), of = difference), 2)
  expect_equal(curve$y, 1 - abs(curve$x), tolerance = 1e-6)
  expect_s3_class(autoplot(posterior_dist(trial(5, 5), robust, x = 1:2)), "ggplot")
})

test_that("priors that do not fit are refused with the fix", {
  expect_error(estimates(trial(3, 3), est_bayes(prior_beta(1, 1))), "prior_independent")
  expect_error(posterior_dist(model_binomial(3), robust, x = 1), "model_two_arms")
  expect_error(prior_mixture(list(robust, prior_beta(1, 1))), "same parameters")
  expect_error(prior_independent(robust, robust), "one number")
  expect_error(quantile(robust), "of = ~")
  expect_error(mean(robust, of = ~ theta[3]), "2 parameters")
  expect_error(
    estimates(trial(3, 3, estimand = ~ theta[2] / theta[1]), est_bayes(betas(1))), "infinite for every action"
  )
  expect_error(bayes_risk(model_two_arms(model_poisson(), model_poisson()), est_mle(), prior_flat()), "improper")
})

test_that("Bayes rules and risks of a difference agree with integrals in plain R", {
  trial <- model_two_arms(model_binomial(7), model_binomial(12))
  prior <- prior_independent(prior_beta(1.3, 2), prior_beta(0.5, 0.5))
  for (x in list(c(0, 12), c(3, 4), c(7, 11))) {
    below <- function(d) {
      given <- function(p) dbeta(p, 1.3 + x[1], 9 - x[1]) * pbeta(p + d, 0.5 + x[2], 12.5 - x[2])
      ends <- sort(pmin(pmax(c(0, -d, 1 - d, 1), 0), 1))
      sum(vapply(1:3, function(i) integrate(given, ends[i], ends[i + 1], rel.tol = 1e-12)$value, 0))
    }
    found <- estimates(trial, ci_credible(prior, 0.9), x = x)
    expect_equal(c(below(found$lower), below(found$upper)), c(0.05, 0.95), tolerance = 1e-8)
    moment <- function(rate, a, b) integrate(function(p) exp(rate * p) * dbeta(p, a, b), 0, 1, rel.tol = 1e-11)$value
    linex <- -log(moment(2, 1.3 + x[1], 9 - x[1]) * moment(-2, 0.5 + x[2], 12.5 - x[2])) / 2
    expect_equal(estimates(trial, est_bayes(prior), x = x, loss = loss_linex(2))$estimate, linex, tolerance = 1e-7)
  }
  small <- model_two_arms(model_binomial(2), model_binomial(3))
  risks <- function() bayes_risk(small, est_mle(), prior, loss_deviation(0.2))$bayes_risk
  expect_equal(risks(), withr::with_options(list(minimaxr.shortcuts = FALSE), risks()), tolerance = 1e-8)
})
