# Densities and weights on the log scale, past where they underflow.

# Also gives the logarithm as `log_fn`, and whether that `underflows` with the value.
compile_positive <- function(code, compiled = compile_code(code)) {
  if (is.language(compiled$expr) && !identical(precise <- without_cancellation(compiled$expr), compiled$expr)) {
    compiled[c("expr", "fn")] <- list(precise, batch_function(precise, code$variables))
  }
  fn <- function(theta) {
    value <- compiled$fn(theta)
    i <- match(TRUE, value < 0)
    if (!is.na(i)) {
      refuse("{code$what} must not be negative, but is {number(value[i])} at theta = {number(theta[i])}.", "code",
        code$call
      )
    }
    value
  }
  log_expr <- log_form(compiled, code$variables)
  far_log <- if (!is.null(log_expr)) batch_function(log_expr, code$variables)
  # 1 - pnorm(theta) loses its digits long before it underflows.
  near <- if (any(probability_functions %in% all.names(log_expr))) 0 else 600
  log_fn <- function(theta) {
    logs <- log(fn(theta))
    far <- if (!is.null(far_log)) which(is.na(logs) | abs(logs) >= near)
    if (length(far) > 0) logs[far] <- far_log(theta[far])
    logs
  }
  attr(log_fn, "tolerance") <- attr(compiled$fn, "tolerance")
  list(fn = fn, log_fn = log_fn, hints = compiled$hints, underflows = is.null(far_log))
}

# In a tail, log(1 + u) and 1 - exp(u) keep few of the digits of a small u, and in the end none.
without_cancellation <- function(expr) {
  if (!is.call(expr) || !any(c("log", "exp") %in% all.names(expr))) {
    return(expr)
  }
  expr[-1] <- lapply(expr[-1], without_cancellation)
  terms <- if (rlang::is_call(expr, "log", 1) && rlang::is_call(expr[[2]], "+", 2)) {
    as.list(expr[[2]])[-1]
  } else if (rlang::is_call(expr, "-", 2)) {
    as.list(expr)[-1]
  }
  one <- match(TRUE, vapply(terms, identical, NA, 1))
  if (is.na(one)) {
    expr
  } else if (rlang::is_call(expr, "log")) {
    call("log1p", terms[[3 - one]])
  } else if (rlang::is_call(terms[[3 - one]], "exp")) {
    call("*", if (one == 1) -1 else 1, call("expm1", terms[[3 - one]][[2]]))
  } else {
    expr
  }
}

log_form <- function(compiled, variables) {
  expr <- log_of(compiled$expr)
  trial <- trial_values[seq_along(variables)]
  size <- function(...) abs(compiled$fn(...))
  if (!is.null(expr) && matches_reference(exp(do.call(batch_function(expr, variables), trial)), size, trial)) expr
}

# An expression for log(abs(expr)) that holds where `expr` itself under- or overflows; NULL if none is known.
log_of <- function(expr) {
  if (!any(c("exp", "^", density_functions, probability_functions) %in% all.names(expr))) {
    return(NULL)
  }
  logged <- function(part) log_of(part) %||% call("log", call("abs", part))
  name <- as.character(expr[[1]])
  if (name %in% c(density_functions, probability_functions)) {
    switch <- if (name %in% density_functions) "log" else "log.p"
    return(if (isTRUE((expr[[switch]] %||% 0) == 0)) `[[<-`(expr, switch, TRUE))
  }
  switch(name,
    exp = expr[[2]],
    sqrt = call("/", logged(expr[[2]]), 2),
    `*` = call("+", logged(expr[[2]]), logged(expr[[3]])),
    `/` = call("-", logged(expr[[2]]), logged(expr[[3]])),
    `^` = if (!identical(expr[[3]], 0)) call("*", expr[[3]], logged(expr[[2]])),
    `+` = if (length(expr) == 3) call("log_of_sum", expr, logged(expr[[2]]), logged(expr[[3]])),
    `-` = if (identical(expr[[2]], 1)) log_of(other_tail(expr[[3]])),
    choose_each = call("choose_each", expr[[2]], logged(expr[[3]]), logged(expr[[4]]))
  )
}

other_tail <- function(expr) {
  if (rlang::is_call(expr, probability_functions)) `[[<-`(expr, "lower.tail", !(expr[["lower.tail"]] %||% TRUE))
}

log_of_sum <- function(sum, a, b) {
  top <- pmax.int(a, b)
  choose_each(is.finite(top) & abs(top) > 500, top + log1p(exp(-abs(a - b))), log(abs(sum)))
}
