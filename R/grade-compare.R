# Compares an answer's values with the exact ones, and words the difference.

# The relative error that is left once rounded constants have been fitted. It is looser than that of an exact answer,
# so that the fit is quick.
fitted_tolerance <- 1e-5

# `values` holds the `given` and the `exact` ones, with a row for each point, and the points' places `at`, in order,
# along the axis called `name`. Tolerances are relative to the distance from its `origin`, which is 0 unless given.
# `values$of(answer)` gives the values of another answer. `slips` are those of known mistakes, named by what to say.
grade_values <- function(values, key, answer, slips) {
  given <- values$given
  if (anyNA(given)) {
    i <- which.min(stats::complete.cases(given))
    return(wrong_grade(sprintf("Your answer gives NA or NaN at %s.", place_text(values, i))))
  }
  if (all(values_agree(values))) {
    return(right_grade())
  }
  fractions <- fractions_in(answer)
  errors <- rounding_errors(values, fractions, key$digits)
  close <- length(fractions) > 0 && isTRUE(all(abs(errors(given)) <= 0.1))
  # A constant of full length was not rounded by hand, but may be the work of uniroot().
  digits <- key$digits + (digits_in(fractions) > 8)
  if (close && is_rounded_right(answer, fractions, digits, function(x) errors(values$of(x)) / fitted_tolerance)) {
    return(right_grade("It agrees up to the rounding of your constants."))
  }
  wrong_grade(
    (if (is.null(values$origin)) slip_text(given, values$exact, slips, key$model$n)) %||% regions_text(values),
    example_text(values),
    if (close) "If you rounded a constant, keep more digits."
  )
}

# A function for the relative errors of some values. It passes over the points that a jump may cross when its place is
# rounded to one of the `fractions`.
rounding_errors <- function(values, fractions, digits) {
  places <- fractions[digits_in(fractions) >= digits]
  crossed <- colSums(abs(outer(places, abs(values$at), "-")) <= written_slack(places, digits)) > 0
  size <- size_of(values$exact - (values$origin %||% 0), 0.1)
  function(given) ifelse(given == values$exact | crossed, 0, (given - values$exact) / size)
}

values_agree <- function(values) {
  origin <- values$origin %||% 0
  agrees(values$given - origin, values$exact - origin)
}

# What an error is relative to. Near a zero, that is a share `floor` of the typical size.
size_of <- function(exact, floor) {
  typical <- stats::median(abs(exact[is.finite(exact) & exact != 0]))
  pmax(abs(exact), if (is.na(typical)) 1e-6 else floor * typical)
}

agrees <- function(given, exact, tolerance = 1e-6, floor = 1e-6) {
  near <- given == exact | (is.finite(exact) & abs(given - exact) <= tolerance * size_of(exact, floor))
  near & !is.na(near)
}

rounded_text <- function(x, digits = 4) number(signif(x, digits))

slip_text <- function(given, exact, slips, n) {
  varies <- !all(agrees(exact, exact[1]))
  if (varies) {
    slips <- c(slips, list(
      "Yours is the square of the right answer." = exact^2,
      "Yours is the square root of the right answer." = sqrt(abs(exact)),
      "Yours is 1 minus the right answer." = 1 - exact
    ))
  }
  known <- Position(function(slip) all(agrees(given, slip)), slips)
  if (!is.na(known)) names(slips)[known] else factor_text(given, exact, n) %||% if (varies) shift_text(given, exact)
}

# The one number by which `given` is `exact`; NULL if there is none.
common_factor <- function(given, exact) {
  factor <- stats::median((given / exact)[is.finite(exact) & exact != 0])
  if (is.finite(factor) && factor != 0 && all(agrees(given, factor * exact))) factor
}

factor_text <- function(given, exact, n) {
  factor <- common_factor(given, exact)
  if (is.null(factor)) {
    return(NULL)
  }
  if (agrees(factor, -1)) {
    return("Yours has the wrong sign.")
  }
  in_n <- if (isTRUE(n > 1)) c(n = n, `1 / n` = 1 / n, `n^2` = n^2, `n / (n - 1)` = n / (n - 1))
  name <- names(in_n)[agrees(factor, as.double(in_n))]
  paste0(
    "Yours is off by a constant factor: it is ", rounded_text(factor, 5), " times the right answer",
    if (length(name) > 0) paste(", and that factor is", name[1]), "."
  )
}

shift_text <- function(given, exact) {
  shift <- stats::median((given - exact)[is.finite(exact)])
  if (is.finite(shift) && all(agrees(given - shift, exact, floor = 1e-3))) {
    sprintf("Yours is too %s by %s everywhere.", if (shift > 0) "large" else "small", rounded_text(abs(shift)))
  }
}

# For each point, whether the answer is "right" there, or else how it is wrong.
verdicts <- function(values) {
  right <- values_agree(values)
  if (NCOL(right) > 1) {
    ifelse(rowSums(!right) == 0, "right", "different")
  } else {
    ifelse(c(right), "right", ifelse(c(values$given > values$exact), "too large", "too small"))
  }
}

regions_text <- function(values) {
  runs <- verdict_runs(values$at, verdicts(values))
  if (nrow(runs) > 12 || any(runs$to[-nrow(runs)] == runs$from[-1])) {
    return(sprintf("Yours differs at %d of the %d points tried.", sum(verdicts(values) != "right"), length(values$at)))
  }
  if (nrow(runs) == 1) {
    return(sprintf("Yours is %s everywhere.", runs$verdict))
  }
  runs$text <- if (values$discrete) listed_runs(runs) else interval_runs(runs, values$at)
  # Single points come first, or "below 0.5 or 1" would read as one range.
  runs <- runs[order(grepl("^[a-z]", runs$text)), ]
  kinds <- intersect(c("right", "too small", "too large", "different"), runs$verdict)
  parts <- vapply(kinds, function(kind) {
    sprintf("%s where %s is %s", kind, values$name, paste(runs$text[runs$verdict == kind], collapse = " or "))
  }, "")
  paste0("Yours is ", paste(parts, collapse = "; "), ".")
}

verdict_runs <- function(at, verdict) {
  runs <- rle(verdict)
  last <- cumsum(runs$lengths)
  data.frame(verdict = runs$values, from = at[last - runs$lengths + 1], to = at[last])
}

listed_runs <- function(runs) {
  ifelse(runs$from == runs$to, number(runs$from), paste(number(runs$from), "to", number(runs$to)))
}

# A run that is narrow beside the bulk of the points reads as its roundest point.
interval_runs <- function(runs, at) {
  spread <- stats::IQR(at)
  count <- nrow(runs)
  narrow <- runs$to - runs$from <= spread / 200
  roundest <- function(x) signif(x[which.min(digits_in(x))], 4)
  point <- mapply(function(from, to) roundest(at[at >= from & at <= to]), runs$from, runs$to)
  edges <- round((runs$to[-count] + runs$from[-1]) / 2, 1 - floor(log10(spread / 2)))
  edges <- number(ifelse(narrow[-count], point[-count], ifelse(narrow[-1], point[-1], edges)))
  text <- c(
    paste("below", edges[1]), sprintf("between %s and %s", edges[-(count - 1)], edges[-1]),
    paste("above", edges[count - 1])
  )
  ifelse(narrow, number(point), text)
}

# A round point at which the difference is plain to see.
example_text <- function(values) {
  gap <- abs(as.matrix(values$given - values$exact))
  size <- abs(as.matrix(values$exact))
  gap <- rowSums(gap) / (rowSums(size) + stats::median(size) + .Machine$double.xmin)
  gap <- replace(replace(gap, is.nan(gap), Inf), verdicts(values) == "right", 0)
  plain <- which(gap >= min(max(gap) / 4, 0.05))
  i <- plain[order(pmin(digits_in(values$at[plain]), 4), abs(values$at[plain] - stats::median(values$at)))[1]]
  pair <- lapply(values[c("given", "exact")], function(all) as.matrix(all)[i, ])
  digits <- Find(function(count) any(signif(pair$given, count) != signif(pair$exact, count)), 4:14) %||% 15
  shown <- vapply(pair, function(value) {
    if (length(value) == 1) format(value, digits = digits) else vector_text(signif(value, digits))
  }, "")
  sprintf("At %s it gives %s, and should give %s.", place_text(values, i), shown[1], shown[2])
}

place_text <- function(values, i) {
  if (is.null(values$points)) {
    paste(values$name, "=", number(values$at[i]))
  } else {
    paste(values$variable, "=", vector_text(signif(values$points[[i]], 4)))
  }
}
