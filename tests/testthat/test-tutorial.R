# A typical wrong answer to each exercise, and a piece of its feedback.
tutorial_slips <- list(
  mle = c("4", "number of heads"),
  posterior = c("5 / 12", "posterior mode"),
  `bayes-rule` = c("~ (x + 2) / (n + 2)", "constant factor"),
  `mle-risk` = c("p * (1 - p)", "that factor is n"),
  `bayes-risk` = c("~ n * theta * (1 - theta) / (n + 4)^2", "variance alone"),
  crossing = c("c(0.2, 0.8)", "keep 3 significant digits"),
  average = c("0.02", "Bayes risk of x / n"),
  `minimax-rule` = c("a <- sqrt(n)\n(x + a) / (n + 2 * a)", "right where x is 5"),
  `nature-coin` = c("prior_beta(1, 1)", "below what a least favourable prior forces"),
  bounded = c("function(x) max(-1, min(1, x))", "too large where x is above 0"),
  half = c("~ (d + theta^2) / 4", "length 5"),
  stein = c("~ (1 - d / sum(x^2)) * x", "1.667 times as far"),
  wald = c("pbinom(4, n, 0.1)", "counts x = 0 too"),
  power = c("~ 1 - pbinom(9, n, theta)", "too small"),
  randomise = c("1 - 0.893333", "1 minus"),
  tosses = c("40", "too large")
)

test_that("each exercise passes its solution, and fails its blank and a typical slip", {
  skip_if_not_installed("htmltools")
  chunks <- tutorial_chunks()
  expect_setequal(paste0(names(tutorial_slips), "-code-check"), grep("-code-check$", names(chunks), value = TRUE))
  for (label in names(tutorial_slips)) {
    expect_true(tutorial_grade(label, chunks[[paste0(label, "-solution")]])$correct, label = label)
    expect_match(as.character(tutorial_grade(label, chunks[[label]])$message), "fill in the blank", label = label)
    slip <- tutorial_grade(label, tutorial_slips[[label]][1])
    expect_false(slip$correct, label = label)
    expect_match(as.character(slip$message), tutorial_slips[[label]][2], fixed = TRUE, label = label)
  }
  withr::local_pdf(nullfile())
  for (hint in chunks[grep("-hint-", names(chunks))]) expect_no_error(eval(parse(text = hint), tutorial_setup()))
})

test_that("the tutorial takes right answers as students write them, and no others", {
  skip_if_not_installed("htmltools")
  right <- c(
    `bayes-rule` = "heads <- x + 2\ntosses <- n + 4\n~ heads / tosses",
    `bayes-risk` = "variance <- n * p * (1 - p) / 196\nbias <- (2 - 4 * p) / 14\n~ variance + bias^2",
    crossing = "c(0.806, 0.194)", crossing = "polyroot(c(5 / 32, -1, 1))",
    `minimax-rule` = "~ 0.0760 * x + 0.120", `nature-coin` = "prior_beta(1.58, 1.58)",
    bounded = "odds <- exp(2 * x)\np <- odds / (1 + odds)\n~ p - (1 - p)",
    half = "~ (d + t(theta) %*% theta) / 4", stein = "a <- d - 2\nS <- sum(x^2)\n~ (1 - a / S) * x"
  )
  wrong <- c(
    `bayes-rule` = "~ (x + 2) / 14.05", `nature-coin` = "prior_beta(1.59, 1.59)",
    half = "~ (d + theta %*% t(theta)) / 4"
  )
  passes <- function(codes) unlist(Map(function(label, code) tutorial_grade(label, code)$correct, names(codes), codes))
  expect_identical(right[!passes(right)], right[0])
  expect_identical(wrong[passes(wrong)], wrong[0])
})

test_that("feedback for learnr shows a student's text as text", {
  skip_if_not_installed("htmltools")
  feedback <- function(code) {
    as.character(grade_learnr(user_code = code, check_code = "key_number(1)", envir_prep = globalenv())$message)
  }
  expect_match(feedback("stop('<b>bold</b>')"), "&lt;b&gt;bold&lt;/b&gt;", fixed = TRUE)
  expect_match(feedback("<i>3"), "unexpected '&lt;' in line 1", fixed = TRUE)
  expect_match(feedback("1\n2x"), "line 2. Does a product lack its `*`?", fixed = TRUE)
  expect_match(feedback("1 \u2212 0.5"), "does not know the sign")
  expect_match(feedback("0,4"), "decimal with a point")
  expect_match(feedback("# only a comment"), "fill in the blank")
})

test_that("without learnr, the user is told to install it", {
  skip_if(rlang::is_installed("learnr"), "learnr is installed")
  expect_error(start_tutorial(), "learnr", class = "rlib_error_package_not_found")
})
