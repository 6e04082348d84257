# expect_equal() averages over a vector and turns absolute near 0, so it would pass 0 for 1e-60. This does neither.
expect_close <- function(object, expected, relative = 1e-9, absolute = 0, info = NULL) {
  label <- deparse1(substitute(object))
  shown <- function(x) toString(format(utils::head(x, 8), digits = 14))
  near <- function() is.finite(expected) & abs(object - expected) <= absolute + relative * abs(expected)
  holds <- length(object) > 0 && length(expected) %in% c(1, length(object)) && isTRUE(all(object == expected | near()))
  testthat::expect(holds, sprintf("%s is %s, not %s.", label, shown(object), shown(expected)), info = info)
}

expect_supremum <- function(found, value, attained) {
  expect_close(found$max_risk, value)
  testthat::expect_identical(found$attained, attained)
}
