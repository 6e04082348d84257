test_that("code for one value gives on a batch what R gives value by value", {
  table <- c(5, 3, 8, 1, 9, 2, 7)
  rules <- list(
    function(x) if (x > 2 && x < 5) 1 else if (x == 0 || x == 6) 2 else 3,
    function(x) max(1, min(x, 4), x - 1),
    function(x) sum(x, 1) / prod(2, x + 1),
    function(x) table[x + 1] + table[2],
    function(x) ifelse(x > 3, log(x - 3), -1),
    function(x) switch(x %% 2 + 1, 10, x),
    function(x) {
      x <- x + 1
      y <- x^2
      x <- y - x
      x / y
    },
    function(x) {
      if (x < 2) {
        return(0)
      }
      x
    }
  )
  for (rule in rules) expect_close(estimates(model_binomial(6), rule)$estimate, vapply(0:6, rule, 0))
})

test_that("a masked function keeps the user's meaning", {
  max <- function(a, b) a + b
  expect_close(estimates(model_binomial(3), ~ max(x, 1))$estimate, 1:4)
})

test_that("a density's logarithm survives its underflow", {
  expect_close(bayes_action(model_normal(), on_line(~ 3 * exp(-theta^2 / 2)), c(100, 1e4)), c(50, 5000))
})
