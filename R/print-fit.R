#' @export
format.minimaxr_fit <- function(x, ...) {
  x <- upgrade(x)
  fields <- fit_fields(x)
  c(fit_title(x), paste0(names(fields), ": ", fields))
}

fit_title <- function(x) {
  aim <- if (is_relative(x)) paste0("Improving on `", names(x$relative_to), "`") else "Minimax rule"
  paste0(aim, " for ", format(x$model), ", under ", descriptions$loss(x$loss$label))
}

fit_fields <- function(x) {
  c(
    if (is_relative(x)) relative_fields(x) else c("Minimax risk" = fit_value_text(x)),
    "Least favourable prior" = fit_prior_text(x),
    Rule = if (has_new_rule(x)) fit_rule_text(x, rule_readings),
    Note = if (isTRUE(x$searched) && has_new_rule(x)) {
      "the upper bound was found by a search, which could miss a very narrow feature"
    }
  )
}

fit_value_text <- function(x) {
  if (x$status != "solved") {
    return(sprintf("between %.12g and %.12g (%s)", x$lower, x$upper, x$status))
  }
  # Only digits on which the bounds agree are the minimax risk's.
  digits <- max(1, min(10, floor(-log10(relative_gap(x, abs(x$upper))))))
  zero <- max(abs(x$lower), abs(x$upper)) <= x$tol * x$scale
  sprintf("%.*g (%s, bounds within %s)", digits, if (zero) 0 else x$upper, x$method, number(x$tol))
}

# A margin is rounded in the `direction` that keeps its sentence true.
rounded_margin <- function(value, direction, digits) {
  unit <- 10^(floor(log10(value)) + 1 - digits)
  sprintf("%.*g", digits, direction(value / unit) * unit)
}

greatest_gain <- function(fit, digits) rounded_margin(max(-fit$lower, bound_rounding * fit$scale), ceiling, digits)

relative_fields <- function(x) {
  most <- greatest_gain(x, if (improves(x)) 4 else 1)
  limit <- sprintf("no rule gains more than %s at every theta, as none does on average under the prior below", most)
  if (improves(x)) {
    least <- rounded_margin(-x$upper, floor, 4)
    c(Verdict = sprintf("it is dominated. The rule below has a risk lower by at least %s at every theta", least),
      Limit = limit)
  } else if (x$status == "solved") {
    c(Verdict = "it cannot be beaten everywhere by any margin, to within the tolerance", Limit = limit,
      "Not proved" = "that it is admissible. A rule may tie with it at the prior's atoms and be better elsewhere")
  } else {
    c(Verdict = "undecided, as the gap did not close. No rule was found that beats it everywhere", Limit = limit)
  }
}

fit_rule_text <- function(fit, read) {
  problem <- new_problem(fit$model, fit$loss)
  read(resolve_rules(fit$estimator, problem), problem, thorough = TRUE)
}

# A fit's estimator is printed without its model, so it keeps what it says there. The Bayes rule of a solver's atoms
# has no formula to look for.
with_reading <- function(fit) {
  curved <- fit$method == "numeric" && inherits(fit$estimator, "minimaxr_estimator_bayes")
  if (!curved && has_new_rule(fit)) {
    fit$estimator$reading <- fit_rule_text(fit, function(rules, ...) rule_reading(rules[[1]], ...))
  }
  fit
}

# Whether the prior's atoms stand in for a density.
on_grid <- function(fit) isTRUE(fit[["grid"]]) && length(fit$prior[["points"]]) > 2

fit_prior_text <- function(fit) {
  atoms <- tidy(fit)
  if (is.null(fit$prior)) {
    "none is proper; the bound is a limit of ever wider priors"
  } else if (nrow(atoms) == 0) {
    fit$prior$label
  } else if (on_grid(fit)) {
    "approximated on a grid, as it seems to have a density. The atoms in tidy() are only the grid's"
  } else if (has_columns(atoms, "state")) {
    listing(sprintf("%s with chance %.4g", atoms$state, atoms$weight), 7)
  } else {
    paste0(
      nrow(atoms), if (nrow(atoms) == 1) " atom" else " atoms", " at ", names(atoms)[1], " = ",
      if (is.list(atoms[[1]])) {
        points <- vapply(atoms[[1]], function(point) toString(sprintf("%.4g", zapsmall(point, 8))), "")
        listing(sprintf("(%s)", points), 4)
      } else {
        listing(place_number(zapsmall(atoms[[1]], 8)), 7)
      }
    )
  }
}

#' @export
print.minimaxr_fit <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}
