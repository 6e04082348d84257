# A rule's code as a function of the sufficient statistic.

# These can reach the data without naming them.
indirect_functions <- c("get", "get0", "mget", "eval", "evalq", "environment", "assign", "sys.frame", "parent.frame")

reads_data <- function(code) any(c(code$variables, indirect_functions) %in% all.names(code$body))

# The code as a function of the sufficient statistic, or NULL if it reads the data in any other way.
reduce_to_statistic <- function(code, sufficiency, what, call) {
  variable <- if (sufficiency$single) code$variables else ".statistic"
  wanted <- c(names(sufficiency$calls), names(sufficiency$refused))
  if (any(wanted %in% all.names(code$body))) {
    code$body <- replace_data_calls(code, wanted, function(name, expr) {
      if (name %in% names(sufficiency$refused)) {
        refuse(c("{what} takes {.fn {name}} of a single count.", i = sufficiency$refused[[name]]), "code", call)
      }
      if (length(expr) == 2) do.call(substitute, list(sufficiency$calls[[name]], list(.statistic = as.name(variable))))
    })
  }
  if (sufficiency$single || !reads_data(code)) {
    list(body = code$body, variables = variable, env = code$env)
  }
}

# The body, in which each call of a `wanted` standard function on the data has become `replace(name, call)`, unless
# that is NULL.
replace_data_calls <- function(code, wanted, replace) {
  locals <- local_names(code$body)
  x <- as.name(code$variables)
  visit <- function(expr) {
    name <- if (length(expr) > 1 && identical(expr[[2]], x)) standard_name(expr, code$env)
    replacement <- if (isTRUE(name %in% wanted & !name %in% locals)) replace(name, expr)
    if (!is.null(replacement)) {
      return(replacement)
    }
    for (i in which(vapply(expr, is.call, NA))) expr[[i]] <- visit(expr[[i]])
    expr
  }
  if (is.call(code$body) && !code$variables %in% locals) visit(code$body) else code$body
}
