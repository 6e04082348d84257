# Reads several lines of working, as on paper: a step such as `bias <- 2 - 4 * theta` names a function of theta.

steps_of <- function(expr) {
  lapply(if (rlang::is_call(expr, "{")) as.list(expr)[-1] else list(expr), function(step) {
    # As in `~ a <- x + 2`, where the working was typed after the `~` of a blank.
    if (is_assignment(step)) step[[2]] <- without_tilde(step[[2]])
    step
  })
}

# The steps with other names for an `n` or `d` of the student's own, and for a `theta` in a rule, which the package
# would take for the model's.
with_own_names <- function(steps, key) {
  if (is.null(key$model)) {
    return(steps)
  }
  taken <- setdiff(c(names(model_sizes(key$model)), "theta"), key$variable)
  own <- intersect(taken, codetools::findLocals(block_of(steps)))
  # A step may read the model's size before it sets its own.
  first <- lapply(setdiff(own, "theta"), function(name) call("<-", as.name(name), key$model[[name]]))
  lapply(c(first, steps), renamed, own)
}

# The `n` of `coin$n` or of `function(n)` is another variable, and keeps its name.
renamed <- function(code, names) {
  if (rlang::is_symbol(code, names)) {
    return(as.name(paste0("your_", code)))
  }
  if (rlang::is_call(code, "function")) names <- setdiff(names, names(code[[2]]))
  if (is.pairlist(code)) {
    return(as.pairlist(lapply(code, renamed, names)))
  }
  if (is.call(code)) {
    parts <- if (rlang::is_call(code, "$")) 2 else seq_along(code)
    code[parts] <- lapply(as.list(code)[parts], renamed, names)
  }
  code
}

block_of <- function(steps) if (length(steps) == 1) steps[[1]] else as.call(c(as.name("{"), steps))

is_assignment <- function(step) rlang::is_call(step, c("<-", "="))

# The name under which the steps read the key's variable, or give it a value to try; NULL if they do neither.
variable_of_steps <- function(steps, key) {
  last <- steps[[length(steps)]]
  tried <- c(key$variable, if (rlang::is_formula(last)) other_names[[key$variable]])
  block <- block_of(lapply(steps, without_tilde))
  variable_in(block, key) %||% Find(function(name) name %in% codetools::findLocals(block), tried)
}

without_tilde <- function(step) {
  if (is_assignment(step)) step[3] <- list(without_tilde(step[[3]]))
  if (rlang::is_call(step, "~")) without_tilde(step[[length(step)]]) else step
}

# The steps as one formula in the `variable`. Those before the first that reads it are run once, and of the others it
# keeps those that the last one needs.
steps_formula <- function(steps, variable, env) {
  # A rule that is named on the way to a risk stays a formula.
  is_rule <- vapply(steps, function(step) variable != "x" && "x" %in% all.vars(step), NA)
  last <- without_tilde(steps[[length(steps)]])
  if (rlang::is_call(last, "function") && identical(names(last[[2]]), variable)) last <- last[[3]]
  steps[!is_rule] <- lapply(steps[!is_rule], without_tilde)
  steps <- steps[-length(steps)]

  reads <- vapply(steps, function(step) variable %in% free_names(step), NA)
  once <- cumsum(reads) == 0
  for (step in steps[once]) eval(step, env)
  kept <- list(last)
  for (i in rev(which(!once))) {
    sets <- setdiff(codetools::findLocals(steps[[i]]), if (!reads[i]) variable)
    if (any(sets %in% all.names(block_of(kept)))) kept <- c(steps[i], kept)
  }
  rlang::new_formula(NULL, block_of(kept), env)
}
