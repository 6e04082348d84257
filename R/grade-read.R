# Reads an answer as students write it.

free_variables <- function(expr) intersect(free_names(expr), all.vars(expr))

# The name under which an expression reads the key's variable; NULL if it does not.
variable_in <- function(expr, key) {
  if (!is.null(key$variable)) {
    free <- free_variables(expr)
    Find(function(name) name %in% free, c(key$variable, other_names[[key$variable]]))
  }
}

# The answer's value. Working in the key's variable becomes a formula, even if a variable of that name is left over.
read_answer <- function(expr, env, key) {
  steps <- steps_of(expr)
  if (length(steps) == 0 || is_gap(expr)) {
    return(NULL)
  }
  steps <- with_own_names(steps, key)
  expr <- block_of(steps)
  variable <- if (!is.null(key$variable)) variable_of_steps(steps, key)
  if (is.null(variable)) {
    return(eval(expr, with_sizes(env, key$model)))
  }
  value <- peek(eval(expr, with_sizes(env, key$model)))
  if (is.function(value) || is.list(value)) value else steps_formula(steps, variable, with_sizes(env, key$model))
}

model_sizes <- function(model) as.list(model[intersect(c("n", "d"), names(model))])

with_sizes <- function(env, model) list2env(model_sizes(model), parent = env)

is_gap <- function(expr) is.symbol(expr) && grepl("^([.]{3}|_+)$", as.character(expr))

is_blank <- function(answer) {
  if (rlang::is_formula(answer)) answer <- rlang::f_rhs(answer)
  is.null(answer) || identical(answer, NA) || identical(answer, "") || is_gap(answer)
}

# Numbers, however they are held: in a formula, a list or a row of a table, or as polyroot() gives real roots.
answer_numbers <- function(answer) {
  if (rlang::is_formula(answer, lhs = FALSE)) answer <- eval(answer[[2]], environment(answer))
  if (is.list(answer)) answer <- unlist(answer)
  if (is.complex(answer) && isTRUE(all(agrees(Mod(answer), abs(Re(answer)), 1e-12)))) answer <- Re(answer)
  if (is.numeric(answer)) as.double(answer)
}

# A formula, a function or a constant, as a function whose first argument is the key's variable. NULL for anything else.
answer_function <- function(answer, key) {
  if (is.numeric(answer) && length(answer) == 1) answer <- rlang::new_formula(NULL, as.vector(answer), baseenv())
  if (rlang::is_formula(answer)) {
    body <- rlang::f_rhs(answer)
    variable <- variable_in(body, key) %||% key$variable
    answer <- as_function(variable, body, environment(answer) %||% globalenv())
  }
  if (!is.function(answer)) {
    return(NULL)
  }
  if (is_users_function(answer) && identical(unvectorized(answer), answer)) {
    # As in function(n, p), where the sizes are the model's.
    sizes <- intersect(names(formals(answer)), names(model_sizes(key$model)))
    formals(answer) <- formals(answer)[!names(formals(answer)) %in% sizes]
    if (length(formals(answer)) == 0) formals(answer) <- rlang::set_names(list(rlang::missing_arg()), key$variable)
    environment(answer) <- with_sizes(environment(answer), key$model)
  }
  answer
}

# The numbers that an answer is made from.
answer_constants <- function(answer) {
  found <- if (is.function(answer)) {
    code_constants(code_parts(answer))
  } else {
    rapply(unclass(answer), as.double, "numeric", how = "unlist")
  }
  as.double(found[is.finite(found)])
}
