# Code that is written for one value at a time must give the right answer on a batch. Where every step of it is known
# to work element by element, it is rewritten to do so. Anything else is called once for each value.

density_functions <- c(
  "dnorm", "dcauchy", "dt", "dlogis", "dexp", "dgamma", "dbeta", "dunif", "dlnorm", "dweibull", "dchisq", "df",
  "dbinom", "dpois", "dgeom", "dnbinom", "dhyper"
)

distribution_functions <- c(
  density_functions, "pnorm", "qnorm", "plogis", "qlogis", "pbeta", "qbeta", "pgamma", "qgamma", "pt", "pcauchy"
)

elementwise_functions <- c(
  "+", "-", "*", "/", "^", "%%", "%/%", "<", "<=", ">", ">=", "==", "!=", "!", "&", "|", "xor",
  "abs", "sign", "sqrt", "exp", "expm1", "log", "log1p", "log2", "log10", "floor", "ceiling", "trunc", "round",
  "signif", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
  "gamma", "lgamma", "digamma", "beta", "lbeta", "choose", "lchoose", "factorial", "lfactorial", "as.numeric",
  "as.double", "identity", distribution_functions
)

# Each of these works on one value as its twin does on every value.
elementwise_twins <- c(
  `if` = "choose_each", ifelse = "choose_each", `&&` = "&", `||` = "|",
  max = "pmax.int", pmax = "pmax.int", min = "pmin.int", pmin = "pmin.int"
)

elementwise_names <- c(elementwise_functions, names(elementwise_twins))

choose_each <- function(test, yes, no) {
  chosen <- rep_len(as.double(no), length(test))
  taken <- which(test != 0)
  if (length(taken) > 0) chosen[taken] <- if (length(yes) == 1) yes else yes[taken]
  if (anyNA(test)) chosen[is.na(test)] <- NA
  chosen
}

# The body as an expression in the variables alone, with its constants worked out; NULL if that cannot be done.
vectorise <- function(code) {
  known <- lapply(code$variables, as.name)
  names(known) <- code$variables
  # A constant that fails may sit in a branch that is never taken.
  tryCatch(
    vectorise_step(code$body, known, code$env, last = TRUE),
    error = function(e) NULL, warning = function(w) NULL
  )
}

# `known` holds the expressions that variables and locals stand for. `last` says that the value is the result.
vectorise_step <- function(expr, known, env, last = FALSE) {
  if (is.symbol(expr)) {
    return(known[[as.character(expr)]] %||% scalar(eval(expr, env)))
  }
  if (!is.call(expr)) {
    return(scalar(expr))
  }
  name <- standard_name(expr, env) %||% ""
  parts <- as.vector(expr, "list")[-1]
  if (any(name == elementwise_names)) {
    vectorise_call(name, lapply(parts, vectorise_step, known, env, last & name == "if"))
  } else if (any(name == c("{", "(", if (last) "return", if (length(parts) == 1) c("c", "unname")))) {
    vectorise_block(parts, known, env, last)
  } else if (any(name == selectors)) {
    if (all(all.names(expr) %in% c(selectors, setdiff(all.vars(expr), names(known))))) scalar(eval(expr, env))
  }
}

selectors <- c("$", "[[", "[")

literals_in <- function(expr) if (is.call(expr)) unlist(lapply(expr, literals_in)) else if (is.numeric(expr)) expr

scalar <- function(value) {
  if ((is.numeric(value) || is.logical(value)) && length(value) == 1 && !is.object(value)) as.vector(value)
}

vectorise_call <- function(name, parts) {
  if (any(lengths(parts) == 0)) {
    return(NULL)
  }
  if (name == "if" || name == "ifelse") {
    return(vectorise_choice(parts))
  }
  # A switch such as `lower.tail` takes one value for the whole batch.
  if (any(name == distribution_functions) && any(vapply(parts[-1], is_condition, NA))) {
    return(NULL)
  }
  twin <- elementwise_twins[name]
  rewritten <- as.call(c(as.name(if (is.na(twin)) name else twin), parts))
  if (length(all.vars(rewritten)) > 0) rewritten else scalar(eval(rewritten, topenv()))
}

vectorise_choice <- function(parts) {
  if (length(parts) != 3 || !is.null(names(parts))) {
    NULL
  } else if (is.language(parts[[1]])) {
    as.call(c(quote(choose_each), parts))
  } else if (!is.na(parts[[1]])) {
    parts[[if (parts[[1]]) 2 else 3]]
  }
}

is_condition <- function(expr) rlang::is_call(expr, c("<", "<=", ">", ">=", "==", "!=", "!", "&", "|"))

# Assignments are substituted into the last step.
vectorise_block <- function(steps, known, env, last) {
  # An assignment inside a larger expression would outlive its block.
  if (length(steps) == 0 || (length(steps) > 1 && !last)) {
    return(NULL)
  }
  for (step in steps[-length(steps)]) {
    assigns <- rlang::is_call(step, c("<-", "=")) && is.symbol(step[[2]])
    value <- if (assigns) vectorise_step(step[[3]], known, env)
    if (is.null(value) || length(all.names(value)) > 200) {
      return(NULL)
    }
    known[[as.character(step[[2]])]] <- value
  }
  vectorise_step(steps[[length(steps)]], known, env, last)
}

# An expression for log(abs(expr)) that holds where `expr` itself under- or overflows; NULL if none is known.
log_of <- function(expr) {
  if (!any(c("exp", "^", density_functions) %in% all.names(expr))) {
    return(NULL)
  }
  logged <- function(part) log_of(part) %||% call("log", call("abs", part))
  name <- as.character(expr[[1]])
  if (name %in% density_functions) {
    return(if (!"log" %in% names(expr)) as.call(c(as.list(expr), log = TRUE)))
  }
  switch(name,
    exp = expr[[2]],
    sqrt = call("/", logged(expr[[2]]), 2),
    `*` = call("+", logged(expr[[2]]), logged(expr[[3]])),
    `/` = call("-", logged(expr[[2]]), logged(expr[[3]])),
    `^` = if (!identical(expr[[3]], 0)) call("*", expr[[3]], logged(expr[[2]])),
    `+` = if (length(expr) == 3) call("log_of_sum", expr, logged(expr[[2]]), logged(expr[[3]])),
    choose_each = call("choose_each", expr[[2]], logged(expr[[3]]), logged(expr[[4]]))
  )
}

log_of_sum <- function(sum, a, b) {
  top <- pmax.int(a, b)
  choose_each(is.finite(top) & abs(top) > 500, top + log1p(exp(-abs(a - b))), log(abs(sum)))
}
