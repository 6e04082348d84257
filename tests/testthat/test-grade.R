coin <- model_binomial(10)
share <- key_risk(coin, est_mle())

test_that("an answer may be written in any of the usual ways", {
  expect_right(~ theta * (1 - theta) / n, share)
  expect_right(~ (p - p^2) / 10, share)
  expect_right(function(t) t * (1 - t) / n, share)
  expect_right(function(n, p) p * (1 - p) / n, share)
  expect_right(function(p) if (p > 0.5) (1 - p) * p / n else p * (1 - p) / n, share)
  expect_right(function(p) sum(dbinom(0:n, n, p) * (0:n / n - p)^2), share)
  expect_right(theta * (1 - theta) / n, share)
  expect_right(1 / (4 * (1 + sqrt(n))^2), key_risk(coin, est_minimax()))
})

test_that("variables left over from earlier work do not change an answer", {
  p <- 0.3
  n <- 99
  expect_right(p * (1 - p) / n, share)
  expect_right(est_bayes(prior_beta(p, p)), key_rule(coin, ~ (x + 0.3) / 10.6))
})

test_that("an answer that agrees only at round values fails", {
  expect_wrong(~ theta * (1 - theta) / n + sin(1000 * pi * theta) / 1e5, share, "differs at")
  expect_wrong(~ round(theta, 3) * (1 - round(theta, 3)) / n, share, "differs at")
  expect_wrong(~ if (theta > 0.4 && theta < 0.4002) 1 else theta * (1 - theta) / n, share, "too large")
  expect_wrong(~ round(x, 2), key_rule(model_normal(), est_mle()), "differs at")
  expect_wrong(~ (1 + min(theta^2, 100)) / 4, key_risk(model_normal(), est_linear(0.5)), "too small")
  expect_wrong(~ theta * (1 - theta) / (n - 1), key_risk(model_binomial(1e4), est_mle()), "n / (n - 1)")
})

test_that("feedback says where an answer differs", {
  expect_snapshot({
    grade_answer(~ theta / 20, share)
    grade_answer(0.025, share)
    grade_answer(~ x / n, key_rule(coin, est_minimax()))
    grade_answer(function(x) if (x > 1) x - 1 else 0, key_rule(model_normal(), est_soft_threshold(1)))
  })
})

test_that("feedback names the kind of slip", {
  expect_wrong(~ p * (1 - p), share, "10 times the right answer, and that factor is n")
  expect_wrong(~ p * (p - 1) / n, share, "wrong sign")
  expect_wrong(~ p * (1 - p) / n + 0.1, share, "too large by 0.1 everywhere")
  expect_wrong(~ 1 - p * (1 - p) / n, share, "1 minus")
  expect_wrong(~ sqrt(p * (1 - p) / n), share, "square root")
  half <- key_risk(model_normal(), est_linear(0.5))
  expect_wrong(1 / 4, half, "variance alone")
  expect_wrong(~ mu^2 / 4, half, "squared bias alone")
  expect_wrong(~ 1 / 4 - theta / 2, half, "square the bias")
})

test_that("named steps are functions of the variable", {
  steps <- function(text, key = share) grade_text(text, new.env(), key)
  for (text in c(
    "variance <- theta * (1 - theta) / n; bias <- 0; ~ variance + bias^2",
    "variance <- ~ p * (1 - p) / n; bias <- ~0; variance + bias^2",
    "~ v <- theta * (1 - theta); v / n", "~ ~ theta * (1 - theta) / n",
    "n <- 2 * n; ~ 2 * theta * (1 - theta) / n", "n <- 5; function(p) p * (1 - p) / (2 * n)",
    "q <- 1 - p; function(p) p * q / n",
    "coin <- list(n = 10); n <- coin$n; ~ p * (1 - p) / n", "n <- 5; per <- function(n) 1 / n; ~ p * (1 - p) * per(10)",
    "n <- 20; half <- function(k = n) k / 2; ~ p * (1 - p) / half()",
    "theta <- 0.3; v <- theta * (1 - theta); v / n",
    "a <- 2; v <- a * theta; a <- 1 / a; ~ a * v * (1 - theta) / n",
    "s <- 0; for (x in 0:n) s <- s + dbinom(x, n, theta) * (x / n - theta)^2; ~ s",
    "rule <- ~ x / n; ~ sum(dbinom(0:n, n, theta) * (eval(rule[[2]], list(x = 0:n)) - theta)^2)"
  )) {
    expect_true(steps(text)$correct, label = text)
  }
  expect_match(steps("v <- theta * (1 - theta); ~ v")$message, "that factor is n")
  expect_match(steps("v <- theta * (1 - theta); ~ v / m")$message, "'m' not found")
  expect_match(steps("n <- 100; ~ theta * (1 - theta) / n")$message, "0.1 times the right answer")
  expect_match(steps("~ theta / n\n  + -theta^2 / n")$message, "starts with `+`", fixed = TRUE)
  expect_match(steps("cat('')")$message, "last line has no value")
  two_points <- key_rule(model_normal(), ~ tanh(x))
  expect_true(steps("theta <- c(-1, 1); w <- dnorm(x, theta); ~ sum(theta * w) / sum(w)", two_points)$correct)
  expect_match(steps("~ (e^(2 * x) - 1) / (e^(2 * x) + 1)", two_points)$message, "exp(x)", fixed = TRUE)
  # Neither a step before the variable nor one that is not needed runs at every point.
  chatty <- "cat('a'); theta <- 0.3; v <- theta * (1 - theta); cat('b'); ~ v / n"
  expect_lte(nchar(capture.output(invisible(steps(chatty)))), 3)
})

test_that("rounded constants pass if they keep enough digits", {
  flat <- key_rule(coin, est_minimax())
  expect_right(~ (x + 1.58) / 13.16, flat)
  expect_right(~ 0.0760 * x + 0.120, flat)
  expect_right(est_bayes(prior_beta(1.58, 1.58)), flat)
  a <- uniroot(function(a) 4 * a^2 - 10, c(0, 5))$root
  expect_right(~ (x + a) / (n + 2 * a), flat)
  slope <- function(n = 10) 0.0760
  expect_right(function(x) slope() * x + 0.120, flat)
  expect_wrong(~ (x + 1.6) / 13.2, flat, "keep more digits")
  expect_wrong(~ (x + 1.58) / 13.16, key_rule(coin, est_minimax(), digits = 5), "keep more digits")
  jump <- key_rule(model_normal(), est_hard_threshold(sqrt(2)))
  expect_right(~ x * (abs(x) > 1.41), jump)
  expect_wrong(~ x * (abs(x) > 1.42), jump, "Not yet")
})

test_that("a constant passes just where it rounds the right one", {
  withr::local_seed(19)
  for (i in 1:10) {
    exact <- exp(runif(2, -4, 0))
    key <- key_rule(coin, function(x) exact[1] * x + exact[2])
    with_line <- function(line) grade_answer(function(x) line[1] * x + line[2], key)$correct
    expect_true(with_line(signif(exact, 3)))
    expect_true(with_line(signif(exact, 4)))
    off <- sample(2, 1)
    expect_false(with_line(signif(exact + (1:2 == off) * sample(c(-2, 2), 1) * 10^(floor(log10(exact)) - 2), 3)))
  }
  bayes <- key_rule(coin, est_bayes(prior_beta(2, 2)))
  for (near in c(14.05, 14.03, 14.001, 13.96)) expect_wrong(~ (x + 2) / near, bayes, "constant factor")
})

test_that("a product without its sign is pointed out", {
  expect_wrong(theta(1 - theta) / n, share, "write `theta * (1 - theta)`")
  expect_wrong(~ (1 - p)(p / n), share, "write `(1 - p) * (p/n)`")
  stored <- function(t) t * n(1 - t)
  expect_wrong(stored, share, "write `n * (1 - t)`")
  v <- function(t) t * (1 - t)
  expect_no_match(grade_answer(~ v(theta) / m, share)$message, "product")
})

test_that("a time limit ends the grading, wherever it strikes", {
  for (text in c("strike(); ~ theta", "v <- theta; ~ v + strike()", "function(p) p + strike()")) {
    struck <- FALSE
    # R lifts a limit once it has struck.
    strike <- function() {
      if (struck) {
        return(0)
      }
      struck <<- TRUE
      stop(gettext("reached elapsed time limit", domain = "R"), domain = NA)
    }
    expect_match(grade_text(text, environment(), share)$message, "ran out of time", label = text)
  }
})

test_that("a broken answer gets a grade and no error", {
  expect_wrong(stop("{oops}"), share, "{oops}")
  expect_wrong(~ p * q / n, share, "`q`, which has no value")
  expect_wrong(~ if (theta > 0.7) NA else 1, share, "NA or NaN at theta = 0.7")
  expect_wrong(~ sqrt(theta - 0.5), share, "NA or NaN")
  expect_wrong(~ c(theta, 1), share, "length 2")
  expect_wrong("theta", share, "leave out the quotes")
  expect_wrong(est_mle(), share, "should be a formula or function of theta")
  expect_wrong(minimax(coin), key_rule(coin, est_minimax()), "$estimator")
  expect_wrong(~theta, key_rule(coin, est_mle()), "cannot know")
  expect_wrong(~ x / x, key_rule(coin, est_mle()), "NA or NaN")
  for (blank in list(NULL, NA, "", ~..., ~`___`)) expect_wrong(blank, share, "fill in the blank")
  expect_match(grade_answer(key = share)$message, "fill in the blank")
})

test_that("a formula may read 0 / 0 at a round point", {
  expect_right(~ theta^2 * (1 - theta) / (n * theta), share)
})

test_that("grading leaves the random numbers alone", {
  withr::local_seed(3)
  before <- .Random.seed
  expect_wrong(~ mean(x) + runif(1), key_rule(model_normal(3), mean), "Not yet")
  expect_identical(.Random.seed, before)
})
