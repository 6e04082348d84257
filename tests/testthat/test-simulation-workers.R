skip_if_not_installed("future")

local_cluster <- function(frame = parent.frame()) {
  previous <- future::plan("multisession", workers = 2)
  withr::defer(future::plan(previous), frame)
}

# Code as it is typed at the prompt, whose variables a function does not carry along.
local_globals <- function(code, frame = parent.frame()) {
  before <- ls(globalenv())
  eval(substitute(code), globalenv())
  added <- setdiff(ls(globalenv()), before)
  withr::defer(rm(list = added, envir = globalenv()), frame)
  mget(added, globalenv())
}

test_that("a seed gives the same numbers on two workers, where globals and helpers are found", {
  skip_on_cran()
  user <- local_globals({
    my_share <- 0.8
    my_inner <- function(x) my_share * x
    my_helper <- function(x) my_inner(x[1])
    my_rules <- list(function(x) my_helper(x) + runif(1), ~ my_helper(rev(x)), median)
    my_df <- 9
    my_model <- model_sampler(function(theta) theta + rt(3, my_df), space = c(-1, 1))
    my_cost <- 2
    my_loss <- loss_custom(function(theta, estimate) sum(my_cost * abs(theta - estimate)))
    my_shape <- function(x, theta) dnorm(x, theta)
    my_density <- model_continuous(~ my_shape(x, theta), c(-Inf, Inf), n = 2, space = c(0, 1))
    my_power <- 2
    my_prior <- prior_density(function(theta) prod(theta^my_power), c(-1, 1))
  })
  run <- function() {
    withr::with_seed(1, list(
      risk_curve(model_normal(3), user$my_rules, theta = 0:1, reps = 101),
      bayes_risk(user$my_model, user$my_rules, user$my_prior, user$my_loss, reps = 101)$bayes_risk,
      compare_risk(model_normal(3, space = space_points(0:1)), c(mean, user$my_rules), reps = 101)$best,
      risk_curve(user$my_density, user$my_rules[[2]], theta = 0.5, reps = 8)$risk,
      runif(1)
    ))
  }
  withr::local_options(cli.progress_show_after = Inf)
  alone <- run()
  local_cluster()
  expect_identical(run(), alone)

  here <- Sys.getpid()
  elsewhere <- risk_curve(model_normal(2), function(x) 0 * x[1] + (Sys.getpid() != here), theta = 0, reps = 16)
  expect_equal(elsewhere$risk, 1)
  expect_error(
    risk_curve(model_normal(2), list(picky = ~ stop(x[1])), theta = 3, reps = 16), "`picky` failed at theta = 3"
  )
})
