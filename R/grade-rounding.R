# Whether an answer is a right one with its constants rounded. A fixed tolerance on its values cannot tell: it would
# refuse 0.0760 * x + 0.120, or else accept (x + 2) / 14.05. So the constants are fitted, each within its rounding.

# Nobody rounds more constants than these by hand, and each slows the fit.
most_rounded <- 20

# Each of the `constants` must be right to its `digits`. `errors(answer)` are in units of their tolerance.
is_rounded_right <- function(answer, constants, digits, errors) {
  if (length(constants) > most_rounded) {
    return(FALSE)
  }
  errors_with <- function(values) peek(errors(with_constants(answer, constants, values))) %||% Inf
  is_right <- function(values, share = 1) isTRUE(all(abs(errors_with(values)) <= share))
  short <- signif(constants, digits)
  # If 14.0 is exact, then 14.03 is no rounding of it.
  if (is_right(short, share = 0.01)) {
    return(is_right(constants))
  }
  lower <- pmin(short - half_unit(short, digits), constants - written_slack(constants, digits))
  upper <- pmax(short + half_unit(short, digits), constants + written_slack(constants, digits))
  # A constant may be pinned, like a prior's atom at the end of the space.
  free <- vapply(seq_along(constants), function(i) {
    all(is.finite(c(errors_with(replace(constants, i, lower[i])), errors_with(replace(constants, i, upper[i])))))
  }, NA)
  at <- function(share) replace(constants, free, (lower + (upper - lower) * replace(lower, free, share))[free])
  misfit <- function(share) mean(errors_with(at(share))^2)
  any(free) && is_right(at(stats::nlminb(rep(0.5, sum(free)), misfit,
    lower = 0, upper = 1, control = list(abs.tol = 1e-3, rel.tol = 1e-3, iter.max = 30)
  )$par))
}

# Half a unit of the last of `digits` significant digits.
half_unit <- function(x, digits) 10^(floor(log10(abs(x))) - digits + 1) / 2

# How far a constant may lie from the number that it stands for. R forgets the zeros that end 0.120.
written_slack <- function(x, digits) half_unit(x, pmax(digits, digits_in(x)))

# The significant digits that a number is written with; 9 stands for any more than 8.
digits_in <- function(x) vapply(x, function(one) 1 + sum(abs(signif(one, 1:8) - one) > 1e-14 * abs(one)), 0)

# The sizes of the constants that may have been rounded.
fractions_in <- function(answer) unique(abs(Filter(Negate(is_whole), answer_constants(answer))))

# The answer with each constant of a size in `from` given the size in `to`, wherever answer_constants() finds it.
with_constants <- function(x, from, to, seen = list()) {
  within <- function(part) with_constants(part, from, to, seen)
  if (is.double(x)) {
    i <- match(abs(x), from)
    x[!is.na(i)] <- (sign(x) * to[i])[!is.na(i)]
  } else if (is_users_function(x) && !any(vapply(seen, identical, NA, x))) {
    seen <- c(seen, x)
    values <- lapply(code_parts(x)[[1]]$values, within)
    x <- as.function(within(c(formals(x), body(x))), list2env(as.list(values), parent = environment(x)))
  } else if (is.call(x) || typeof(x) == "list") {
    for (i in seq_along(x)) if (!rlang::is_missing(x[[i]]) && !is.null(x[[i]])) x[[i]] <- within(x[[i]])
  }
  x
}
