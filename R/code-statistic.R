# A rule's code as a function of statistics of the data. The argument that held the data then holds those.

# These give the names in their arguments another meaning.
quoting_functions <- c("~", "quote", "bquote", "substitute", "expression", "with", "within", "subset", "transform")

# The names that code assigns to or declares as arguments.
local_names <- function(expr) {
  if (!is.call(expr) || !any(c("<-", "=", "<<-", "for", "function") %in% all.names(expr))) {
    return(NULL)
  }
  own <- if (rlang::is_call(expr, c("<-", "=", "<<-", "for"))) {
    leaves(expr[[2]])$names
  } else if (rlang::is_call(expr, "function")) {
    names(expr[[2]])
  }
  c(own, unlist(lapply(as.list(expr)[-1], function(part) if (!missing(part)) local_names(part))))
}

# Returns `fn` with `replace(name, call, constant)` in place of each call of a known function on its argument `data`,
# and whether the data are still `read` in any other way. A replacement is an expression in `.statistic`, or NULL for
# none. `constant(expr)` gives the value of an expression that has but one. The data are followed into the helpers that
# `follows()` accepts.
replace_data_calls <- function(fn, replace, follows = is_users_function, data = names(formals(fn))[1], depth = 8) {
  locals <- local_names(as.call(c(quote(`{`), formals(fn), list(body(fn)))))
  if (depth == 0 || data %in% locals || any(c(reflective_functions, quoting_functions) %in% leaves(fn)$names)) {
    return(list(fn = fn, read = TRUE))
  }
  x <- as.name(data)
  read <- FALSE
  constant <- function(expr) {
    if (!any(all.names(expr) %in% c(locals, names(formals(fn))))) constant_value(expr, environment(fn))
  }
  function_named <- function(head) {
    if (!is.symbol(head) || as.character(head) %in% c(locals, names(formals(fn)))) {
      return(constant(head))
    }
    peek(get(as.character(head), environment(fn), mode = "function"))
  }
  visit <- function(expr, skipped = NULL) {
    for (i in setdiff(seq_along(expr), skipped)) {
      if (identical(expr[[i]], x)) {
        read <<- TRUE
      } else if (is.call(expr[[i]]) || typeof(expr[[i]]) == "pairlist") {
        expr[[i]] <- on_data(expr[[i]]) %||% visit(expr[[i]])
      }
    }
    expr
  }
  on_data <- function(expr) {
    at <- which(vapply(expr, identical, NA, x))
    called <- if (is.call(expr) && length(at) == 1) function_named(expr[[1]])
    if (!follows(called)) {
      name <- if (is.function(called) && at == 2) known_name(called, as.character(expr[[1]])[1])
      return(if (!is.null(name)) do.call(substitute, list(replace(name, expr, constant), list(.statistic = x))))
    }
    argument <- names(Filter(function(value) identical(value, x), peek(as.list(match.call(called, expr)))))
    if (isTRUE(argument %in% names(formals(called)))) {
      inner <- replace_data_calls(called, replace, follows, argument, depth - 1)
      read <<- read || inner$read
      visit(`[[<-`(expr, 1, inner$fn), c(1, at))
    }
  }
  changed <- as.function(visit(c(formals(fn), list(body(fn)))), environment(fn))
  list(fn = changed, read = read)
}

# The code as a function of the sufficient statistic, or NULL if it reads the data in any other way.
reduce_to_statistic <- function(code, model) {
  sufficiency <- sufficiency(model)
  if (!any(c(names(sufficiency$calls), names(sufficiency$refused)) %in% c(code$names, all.names(body(code$fn)))) &&
    sufficiency$single) {
    return(code)
  }
  replace <- function(name, expr, constant) {
    if (name %in% names(sufficiency$refused)) {
      refuse(c("{code$what} takes {.fn {name}} of a single count.", i = sufficiency$refused[[name]]), "code", code$call)
    }
    if (length(expr) == 2 || (identical(names(expr)[-(1:2)], "na.rm") && rlang::is_bool(constant(expr[[3]])))) {
      as.list(sufficiency$calls)[[name]]
    }
  }
  # A helper that was written for any vector may well ask for the length of a single value.
  follows <- if (sufficiency$single) function(fn) identical(fn, code$written) && is_users_function(fn)
  reduced <- replace_data_calls(code$fn, replace, follows %||% is_users_function)
  if ((sufficiency$single || !reduced$read) && stands_for_sample(reduced$fn, code, model)) {
    code$fn <- reduced$fn
  } else if (!sufficiency$single) {
    return(NULL)
  }
  code
}

# A larger sample would cost more to try than the whole computation.
most_trial_values <- 1e5

# Samples that are the same each time, so that exact work leaves the generator alone.
trial_samples <- function(size, values = NULL) {
  lapply(c(0.5, 1, 3), function(power) {
    share <- scattered(size)^power
    if (is.null(values)) 3 * share else values[ceiling(share * length(values))]
  })
}

stands_for_sample <- function(reduced, code, model) {
  size <- model$n * parameter_count(model)
  if (size > most_trial_values) {
    return(TRUE)
  }
  samples <- trial_samples(size, sufficiency(model)$values)
  if (!is.null(model[["d"]])) samples <- lapply(samples, matrix, model$n)
  statistics <- lapply(samples, function(x) c(statistic_of(model, x)))
  earns_place(unlist(call_each(reduced, list(statistics)), use.names = FALSE), code$fn, list(samples))
}

# Statistics that the core computes for a whole batch of samples ----

# For each, the arguments that it may have.
# nolint start: object_name_linter.
statistic_signatures <- list(
  mean = function(x, trim, na.rm) NULL, quantile = function(x, probs, na.rm, names) NULL,
  median = function(x, na.rm) NULL, var = function(x, ..., na.rm) NULL, sd = function(x, na.rm) NULL,
  sum = function(x, ..., na.rm) NULL, min = function(x, ..., na.rm) NULL, max = function(x, ..., na.rm) NULL,
  length = function(x) NULL
)
# nolint end

# `parameter` is the trim of a mean or the probability of a quantile.
new_statistic <- function(name, parameter = 0) {
  list(name = name, parameter = parameter, key = sprintf(".%s_%a", name, as.double(parameter)))
}

# The code as a function `fn` of a vector of such `statistics`, or NULL if it reads the data in any other way.
reduce_to_batch_statistics <- function(code) {
  statistics <- list()
  element_for <- function(parameter, name) {
    statistic <- new_statistic(name, parameter)
    statistics[[statistic$key]] <<- statistic
    call("[[", quote(.statistic), match(statistic$key, names(statistics)))
  }
  reduced <- replace_data_calls(code$fn, function(name, expr, constant) {
    signature <- statistic_signatures[[name]]
    matched <- if (!is.null(signature)) peek(as.list(match.call(signature, expr))[-1])
    fixed <- lapply(matched[-1], constant)
    plain <- vapply(fixed, function(value) (is.numeric(value) || is.logical(value)) && !anyNA(value), NA)
    if (!identical(matched[["x"]], expr[[2]]) || !all(plain, names(fixed) %in% names(formals(signature)))) {
      NULL
    } else if (name != "quantile") {
      if (length(fixed$trim) <= 1) element_for(fixed$trim %||% 0, name)
    } else if (is.numeric(fixed$probs) && all(fixed$probs >= 0 & fixed$probs <= 1)) {
      labels <- names(do.call(stats::quantile, c(list(0), fixed)))
      as.call(c(quote(base::c), rlang::set_names(lapply(fixed$probs, element_for, name), labels)))
    }
  })
  samples <- trial_samples(7)
  values_of <- function(x) vapply(unname(statistics), function(s) core_statistic(matrix(x), s$name, s$parameter), 0)
  if (length(statistics) > 0 && !reduced$read &&
    earns_place(unlist(call_each(reduced$fn, list(lapply(samples, values_of)))), code$fn, list(samples))) {
    list(fn = reduced$fn, statistics = statistics, trial = lapply(samples, values_of))
  }
}
