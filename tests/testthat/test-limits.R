test_that("sizes past the limits in ?minimaxr are refused before any work", {
  huge <- 1:1e9
  either <- loss_actions(loss_squared(), 0:1)
  past <- alist(
    model_binomial(1e18), model_normal(1e18), model_poisson(1e18), model_uniform(1e18), model_mvnormal(1e9),
    model_sampler(~1, space = c(0, 1), n = 1e18), all_rules(model_binomial(29), either),
    risk_curve(model_bernoulli(5), median, reps = 1e15), risk_curve(model_normal(), est_mle(), theta = huge),
    risk_curve(model_mvnormal(3), est_mle(), theta = huge), estimates(model_normal(1e9), est_mle(), huge),
    space_points(huge), prior_discrete(huge), prior_mvnormal(huge, 1), est_constant(huge),
    loss_actions(loss_squared(), huge), model_discrete(~1, huge, space = c(0, 1)),
    model_discrete(~1e-4, 1:1e4, space = space_points(1:1e5)),
    risk_curve(model_normal(), rep(list(est_mle()), 1000), theta = 1:1e6),
    posterior_risk(model_normal(), prior_flat(), statistic = 1:1e5, estimate = 1:1e5)
  )
  for (call in past) expect_error(eval(call), class = "minimaxr_limit", label = deparse1(call))
  expect_error(minimax(model_binomial(1e10), either), "counts are too many")
  expect_error(minimax(model_binomial(10, space = space_points(1:1e4 / 1e4)), loss_absolute()), "too large to solve")
})
