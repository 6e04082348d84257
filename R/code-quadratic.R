# A translated loss as a polynomial in the estimate, whose coefficients are expressions in theta.

# The coefficients of the powers 0, 1 and 2 of `estimate - about`; NULL unless the syntax alone shows that degree.
quadratic_form <- function(expr, about = quote(theta)) {
  coefficients <- if (!is.null(expr)) peek(read_polynomial(expr, about))
  if (length(coefficients) == 3) coefficients
}

read_polynomial <- function(expr, about) {
  if (!"estimate" %in% all.vars(expr)) {
    return(list(expr))
  }
  if (is.symbol(expr)) {
    return(list(about, 1))
  }
  name <- as.character(expr[[1]])
  if (name == "^" && identical(as.double(expr[[3]]), 2)) {
    base <- read_polynomial(if (rlang::is_call(expr[[2]], "abs")) expr[[2]][[2]] else expr[[2]], about)
    return(polynomial_product(base, base))
  }
  parts <- lapply(unname(as.list(expr)[-1]), read_polynomial, about)
  if (name %in% c("+", "-") && length(parts) == 1) parts <- c(list(list(0)), parts)
  fixed <- lengths(parts) == 1
  switch(name,
    `+` = , `-` = by_power(parts, function(a, b) simplified(name, a, b)),
    `*` = polynomial_product(parts[[1]], parts[[2]]),
    `/` = if (fixed[2]) lapply(parts[[1]], function(a) simplified("/", a, expr[[3]])) else give_up(),
    choose_each = if (fixed[1]) by_power(parts[-1], function(a, b) choice_call(expr[[2]], a, b)) else give_up(),
    give_up()
  )
}

# Combines the coefficients of each power in two polynomials.
by_power <- function(parts, combine) {
  padded <- lapply(parts, function(part) c(part, rep(list(0), max(lengths(parts)) - length(part))))
  .mapply(combine, padded, NULL)
}

polynomial_product <- function(a, b) {
  if (length(a) + length(b) > 4) give_up()
  terms <- lapply(seq_along(a), function(i) {
    c(rep(list(0), i - 1), lapply(b, function(factor) simplified("*", a[[i]], factor)))
  })
  Reduce(function(sum, term) by_power(list(sum, term), function(a, b) simplified("+", a, b)), terms)
}

choice_call <- function(test, yes, no) if (identical(yes, no)) yes else call("choose_each", test, yes, no)

# Arithmetic on two expressions, without what cancels on paper. So 0 / theta is 0, even where theta is.
simplified <- function(operator, a, b) {
  if (!is.language(a) && !is.language(b)) {
    return(standard_function(operator)(as.double(a), as.double(b)))
  }
  shape <- paste(operand_kind(a), operator, if (identical(a, b)) "a" else operand_kind(b, "b"))
  short <- switch(shape, `a + 0` = , `a - 0` = , `a * 1` = a, `0 + b` = , `1 * b` = b, `a / a` = 1,
    `a - a` = , `a * 0` = , `0 * b` = , `0 / b` = 0
  )
  short %||% call(operator, a, b)
}

operand_kind <- function(expr, other = "a") if (identical(expr, 0) || identical(expr, 1)) expr else other
