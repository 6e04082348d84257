test_that("a wrapped label keeps its brackets whole and loses no character", {
  expect_identical(wrap_text("Bayes, Gamma(2, rate 1)", 20), "Bayes,\nGamma(2, rate 1)")
  labels <- c(strrep("x", 50), "function(x) max(mean(x), 0.1) + ((a b) c", "a (very long remark that cannot fit) b", "")
  wrapped <- wrap_text(labels, 12)
  expect_identical(gsub("\\s", "", wrapped), gsub("\\s", "", labels))
  expect_lte(max(nchar(unlist(strsplit(wrapped, "\n")))), 20)
})

test_that("text is typeset without being parsed", {
  expect_identical(math_text("N3(theta, 2^2)"), quote(paste("N"["3"], "(", theta, ", 2"^"2", ")")))
  expect_identical(math_text("stop('theta1') ^2.5"), quote(paste("stop('theta1') ^2.5")))
})

test_that("every kind of plot takes a user's layers and theme", {
  skip_on_cran()
  coin <- model_binomial(4)
  test <- model_binomial(2, space = space_points(c(0.3, 0.6)))
  rules <- two_coin_rules()
  prior <- prior_beta(2, 3)
  objects <- list(
    risk_curve(coin, rules), max_risk(coin, rules), compare_risk(coin, rules), bayes_risk(coin, rules, prior),
    estimates(coin, rules), posterior_risk(coin, prior, 1), marginal_density(coin, prior), prior,
    posterior_dist(coin, prior, 1), minimax_bounds(coin, rules, prior), minimax(coin), minimax(test, loss_zero_one()),
    risk_set(test, all_rules(test, loss_zero_one()), loss_zero_one()), tune_estimator(coin, est_linear, c(0, 1)),
    prior_mvnormal(c(0, 1), diag(2)), prior_spheres(1:2)
  )
  for (object in objects) {
    expect_draws(
      autoplot(object) + ggplot2::geom_hline(yintercept = 0.01) + ggplot2::annotate("text", 0.5, 0.02, label = "here") +
        ggplot2::labs(title = "Mine") + ggplot2::theme_minimal()
    )
  }
})
