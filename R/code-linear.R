# Reads code as `slope * m^power + value`, given its variable in that form. The power is 1 or -1, and the slope one
# number; a constant has neither. Returns NULL unless the syntax alone shows that.
read_linear <- function(expr, code, variable = monomial(1)) {
  if (identical(expr, as.name(code$variables))) {
    return(variable)
  }
  if (!is.call(expr)) {
    return(as_constant(if (is.symbol(expr)) peek(expr, code$env) else expr))
  }
  name <- standard_name(expr, code$env)
  if (!isTRUE(name %in% c("(", "{", "+", "-", "*", "/", "^", "c", "rep", "sqrt", "numeric"))) {
    return(NULL)
  }
  parts <- lapply(as.list(expr)[-1], read_linear, code, variable)
  if (any(vapply(parts, is.null, NA))) {
    NULL
  } else if (length(unlist(lapply(parts, `[[`, "slope"))) == 0) {
    as_constant(peek(expr, code$env))
  } else if (length(parts) == 1) {
    switch(name, `(` = , `{` = , `+` = parts[[1]], `-` = scale_linear(parts[[1]], list(value = -1)))
  } else {
    combine_linear(name, parts[[1]], parts[[2]])
  }
}

monomial <- function(slope, power = 1) list(slope = slope, power = power, value = 0)

as_constant <- function(value) {
  if (is.numeric(value) && !is.object(value) && all(is.finite(value))) list(value = as.double(value))
}

combine_linear <- function(operator, a, b) {
  switch(operator,
    `+` = add_linear(a, b),
    `-` = add_linear(a, scale_linear(b, list(value = -1))),
    `*` = scale_linear(a, b) %||% scale_linear(b, a),
    `/` = scale_linear(a, b, `/`) %||% scale_linear(reciprocal(b), a)
  )
}

add_linear <- function(a, b) {
  sizes <- c(length(a$value), length(b$value))
  power <- unique(c(a$power, b$power))
  if (all(sizes %in% c(1, max(sizes))) && length(power) == 1) {
    list(slope = sum(a$slope, b$slope), power = power, value = a$value + b$value)
  }
}

reciprocal <- function(line) {
  if (!is.null(line$slope) && identical(line$value, 0)) monomial(1 / line$slope, -line$power)
}

scale_linear <- function(line, by, operator = `*`) {
  if (!is.null(line) && is.null(by$slope) && length(by$value) == 1) {
    line$value <- operator(line$value, by$value)
    if (!is.null(line$slope)) line$slope <- operator(line$slope, by$value)
    if (all(is.finite(c(line$slope, line$value)))) line
  }
}
