test_that("random programs mean what they mean in R", {
  findings <- vapply(1:150, fuzz_seed, character(3))
  expect_setequal(findings["role", findings["verdict", ] == "right"], names(fuzz_roles))
  expect_identical(findings["report", !findings["verdict", ] %in% fuzz_agreements], character())
})

test_that("the fuzzer tells each kind of disagreement from a right number", {
  verdict <- function(observe, refusal = FALSE) {
    program <- list(text = "code <- function(x) x + 1", arguments = "x", n = list(source = "unused"), refusal = refusal)
    fuzz_verdict(fuzz_rule(NULL, observe, function(f) f(1)), program)[1]
  }
  expect_identical(verdict(function(rule) rule(1)), "right")
  expect_identical(verdict(function(rule) 2 + 1e-6), "wrong number")
  expect_identical(verdict(function(rule) NaN), "wrong number")
  refuse_code <- function(rule) loss_custom(function(theta, estimate, unbound) 0)
  expect_identical(verdict(refuse_code), "refusal")
  expect_identical(verdict(refuse_code, refusal = TRUE), "rightly refused")
  expect_identical(verdict(function(rule) model_binomial(-1), refusal = TRUE), "refusal")
  expect_identical(verdict(function(rule) rule(1), refusal = TRUE), "not refused")
  expect_identical(verdict(function(rule) stop("a bug"), refusal = TRUE), "error")
})
