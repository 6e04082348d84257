# How each kind of key grades an answer.

#' @export
grade_against.minimaxr_key_number <- function(key, answer) {
  given <- answer_numbers(answer)
  if (length(given) != length(key$value)) {
    return(misfit_grade(answer, key$wanted))
  }
  if (anyNA(given)) {
    return(wrong_grade("Your answer gives NA or NaN."))
  }
  if (isFALSE(key$ordered)) given <- sort(given)
  if (all(same_digits(given, key$value, key$digits))) {
    rounded <- !all(agrees(given, key$value))
    return(right_grade(if (rounded) paste0("To more digits: ", toString(number(key$value)), ".")))
  }
  wrong_grade(number_slip(given, key))
}

# Within half a unit of the last of `digits` significant digits.
same_digits <- function(given, exact, digits) {
  slack <- ifelse(exact == 0, 1e-12, half_unit(exact, digits) * (1 + 1e-6))
  given == exact | (is.finite(exact) & abs(given - exact) <= slack)
}

number_slip <- function(given, key) {
  exact <- key$value
  slips <- c(key$slips, list(
    "Yours has the wrong sign." = -exact, "Yours is 100 times too large: is it a percentage?" = 100 * exact,
    "Yours is twice the right answer." = 2 * exact, "Yours is half the right answer." = exact / 2,
    "Yours is the square of the right answer." = exact^2,
    "Yours is the square root of the right answer." = sqrt(abs(exact)),
    "Yours is 1 minus the right answer." = 1 - exact
  ))
  known <- Position(function(slip) all(same_digits(given, slip, key$digits)), slips)
  right <- same_digits(given, exact, key$digits)
  if (!is.na(known)) {
    return(names(slips)[known])
  }
  if (all(same_digits(sort(given), sort(exact), key$digits))) {
    return("These are the right numbers in another order.")
  }
  i <- which.min(right)
  c(
    if (length(exact) == 1) "Yours is" else sprintf("Your %s is", rounded_text(given[i], 7)),
    if (given[i] > exact[i]) "too large." else "too small.",
    if (agrees(given[i], exact[i], 0.05) && digits_in(exact[i]) > min(key$digits, digits_in(given[i]))) {
      paste("If you rounded, keep", key$digits, "significant digits in the result, and more on the way.")
    }
  )
}

#' @export
grade_against.minimaxr_key_risk <- function(key, answer) {
  fn <- answer_function(answer, key)
  if (is.null(fn)) {
    return(misfit_grade(answer, key$wanted))
  }
  values <- theta_points(key, answer_constants(fn))
  curve <- risk_curve(key$model, key$estimator, key$loss, values$theta)
  values$exact <- curve$risk
  slips <- if (key$loss$kind == "squared") {
    list(
      "Yours is the variance alone: add the squared bias." = curve$variance,
      "Yours is the squared bias alone: add the variance." = curve$bias^2,
      "Yours is the variance plus the bias: square the bias." = curve$variance + curve$bias
    )
  }
  # An unbiased rule's squared bias is 0, which is no sign of this slip.
  grade_function(fn, values, key, Filter(function(slip) !all(agrees(slip, 0)), slips))
}

#' @export
grade_against.minimaxr_key_function <- function(key, answer) {
  fn <- answer_function(answer, key)
  if (is.null(fn)) {
    return(misfit_grade(answer, key$wanted))
  }
  values <- c(points_in(key$space, key$space$range, answer_constants(fn)), name = key$variable)
  values$exact <- key$exact[match(values$at, key$points$at)]
  fresh <- is.na(values$exact)
  if (any(fresh)) values$exact[fresh] <- function_values(key$fn, values$at[fresh], key, "The key")
  grade_function(fn, values, key)
}

grade_function <- function(fn, values, key, slips = NULL) {
  values_of <- function(fn) function_values(fn, values$points %||% values$at, key, "The code")
  given <- values_of(fn)
  # Such as 0 / 0 at theta = 0, where the formula is meant as its limit.
  removable <- is.nan(given) & values$round & sum(is.nan(given)) == sum(is.nan(given[values$round]))
  far <- !clear_of_failures(replace(given, given == values$exact, 0), values$at, key$window %||% values$at)
  judged <- function(given) ifelse(removable | far, values$exact, given)
  values$given <- judged(given)
  values$of <- function(fn) judged(values_of(fn))
  grade_values(values, key, fn, slips)
}

# A right formula may underflow or overflow far beyond the `usual` points. It is not judged there, nor in the last
# quarter of the way, where it loses its digits.
clear_of_failures <- function(given, at, usual) {
  usual <- range(usual)
  failed <- at[!is.finite(given)]
  edges <- c(max(-Inf, failed[failed < usual[1]]), min(Inf, failed[failed > usual[2]]))
  lasting <- c(all(!is.finite(given[at <= edges[1]])), all(!is.finite(given[at >= edges[2]])))
  kept <- ifelse(lasting, usual + 0.75 * (edges - usual), c(-Inf, Inf))
  at >= kept[1] & at <= kept[2]
}

# `at` holds numbers, or lists vectors.
function_values <- function(fn, at, key, what, call = NULL) {
  code <- read_code(fn, key$variable, what, call, key$model)
  (if (is.list(at)) calling_function(code) else compile_code(code)$fn)(at)
}

#' @export
grade_against.minimaxr_key_rule <- function(key, answer) {
  rule <- if (inherits(answer, "minimaxr_estimator")) answer else answer_function(answer, key)
  if (is.null(rule)) {
    return(misfit_grade(answer, key$wanted))
  }
  values <- rule_points(key, answer_constants(rule), rule)
  raw <- resolve_rules(list(answer = rule), new_problem(key$model, key$loss, call = NULL))$answer$core$fn
  if (!is.null(raw) && !is.null(values$usual)) {
    judged <- clear_of_failures(rowSums(as.matrix(raw(values$at))), values$at, values$usual)
    values$at <- values$statistic <- values$at[judged]
  }
  values$of <- function(rule) rule_values(rule, key, values)
  values$exact <- values$of(key$estimator)
  values$given <- values$of(rule)
  # Estimates that all lie near 1e7 must still be right to a share of their spread.
  ends <- range(values$exact)
  if (isTRUE(diff(ends) > 0 && min(abs(ends)) > 100 * diff(ends))) values$origin <- ends[1] - diff(ends)
  grade_values(values, key, rule, if (is.matrix(values$statistic)) shrinkage_slip(values))
}

# A rule for a vector that moves the data the right way, but by the wrong amount.
shrinkage_slip <- function(values) {
  factor <- common_factor(values$given - values$statistic, values$exact - values$statistic)
  if (!is.null(factor)) {
    rlang::set_names(list(values$given), sprintf("Yours moves x %s times as far as it should.", rounded_text(factor)))
  }
}

rule_points <- function(key, constants = numeric(), answer = key$estimator) {
  model <- key$model
  of_statistic <- function() {
    problem <- new_problem(model, key$loss, call = NULL)
    rules <- plain_rules(resolve_rules(list(key = key$estimator, answer = answer), problem))
    !any(is_simulated(lapply(rules, applied_rule)))
  }
  listable <- sufficiency(model)$single || (!is.null(finite_outcomes(model)) && of_statistic())
  if (listable) statistic_points(key, constants) else sample_points(key)
}

# A row for each point: the estimate, or the ends of the interval.
rule_values <- function(estimator, key, points, call = NULL) {
  problem <- new_problem(key$model, key$loss, call = call)
  rules <- plain_rules(resolve_rules(list(answer = estimator), problem))
  if (length(rules) > 1) refuse("A rule that chooses at random has no single estimate to compare.", "problem", call)
  actions <- function(statistic, x) {
    found <- rule_actions(problem, rules, statistic, x)
    cbind(if (!is.null(found$estimate)) matrix(found$estimate, NROW(statistic), byrow = TRUE), found$lower, found$upper)
  }
  if (is.null(points$statistic)) {
    return(do.call(rbind, lapply(points$points, function(x) actions(given_statistic(key$model, x, NULL), x))))
  }
  actions(points$statistic, NULL)
}

# The share of the minimax risk by which a least favourable prior's Bayes risk may fall short: the error of an integral.
shortfall_tolerance <- 1e-7

#' @export
grade_against.minimaxr_key_least_favourable <- function(key, answer) {
  if (!inherits(answer, "minimaxr_prior")) {
    return(misfit_grade(answer, key$wanted))
  }
  risk_of <- function(prior) bayes_risk(key$model, est_bayes(prior), prior, key$loss)$bayes_risk
  shortfall_of <- function(risk) if (risk >= key$risk) 0 else (key$risk - risk) / abs(key$risk)
  risk <- risk_of(answer)
  shortfall <- shortfall_of(risk)
  fractions <- fractions_in(answer)
  close <- length(fractions) > 0 && shortfall < 0.01
  # The Bayes risk is flat at its maximum, so it is the root of the shortfall that grows with a constant's error.
  error <- function(prior) sqrt(shortfall_of(risk_of(prior)) / shortfall_tolerance)
  if (shortfall <= shortfall_tolerance || (close && is_rounded_right(answer, fractions, key$digits, error))) {
    return(right_grade(sprintf("Its Bayes risk is the minimax risk, %s.", rounded_text(key$risk))))
  }
  wrong_grade(
    sprintf("Against your prior the best rule has a Bayes risk of %s.", rounded_text(risk)),
    sprintf("That is %s%% below what a least favourable prior forces.", rounded_text(100 * shortfall, 2)),
    if (close) "If you rounded a constant, keep more digits."
  )
}
