# Reads code as `slope * variable + value`, where the slope is one number, or NULL for a constant. Returns NULL unless
# the syntax alone shows that.
read_linear <- function(expr, code) {
  if (identical(expr, as.name(code$variables))) {
    return(list(slope = 1, value = 0))
  }
  if (!is.call(expr)) {
    return(as_constant(peek(expr, code$env)))
  }
  name <- standard_name(expr, code$env)
  if (!isTRUE(name %in% c("(", "{", "+", "-", "*", "/", "^", "c", "rep", "sqrt", "numeric"))) {
    return(NULL)
  }
  parts <- lapply(as.list(expr)[-1], read_linear, code)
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

as_constant <- function(value) {
  if (is.numeric(value) && !is.object(value) && all(is.finite(value))) list(value = as.double(value))
}

combine_linear <- function(operator, a, b) {
  sizes <- c(length(a$value), length(b$value))
  add <- function(b) {
    if (all(sizes %in% c(1, max(sizes)))) list(slope = sum(a$slope, b$slope), value = a$value + b$value)
  }
  switch(operator,
    `+` = add(b),
    `-` = add(list(slope = -sum(b$slope), value = -b$value)),
    `*` = scale_linear(a, b) %||% scale_linear(b, a),
    `/` = scale_linear(a, b, `/`)
  )
}

scale_linear <- function(line, by, operator = `*`) {
  if (is.null(by$slope) && length(by$value) == 1) {
    scaled <- lapply(line, operator, by$value)
    if (all(is.finite(unlist(scaled, use.names = FALSE)))) scaled
  }
}
