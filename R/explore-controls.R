# The explorer's controls. They nest, and each stands for a piece of R code.

slider <- function(label, min, max, step, value) {
  structure(list(label = label, min = min, max = max, step = step, value = value), class = "minimaxr_slider")
}

# `code` is a one-sided formula, in which `.()` is filled in from the controls in `...`, and from the code of the
# model's other groups, such as `n`.
recipe <- function(label, code, ...) {
  structure(list(label = label, code = rlang::f_rhs(code), controls = list(...)), class = "minimaxr_recipe")
}

# A recipe whose settings must make `holds` true; it sees what `.()` sees. `advice` names the controls to move.
needing <- function(recipe, holds, advice) {
  recipe$needs <- c(recipe$needs, rlang::set_names(list(rlang::f_rhs(holds)), advice))
  recipe
}

# One of some recipes, at first the first.
pick_one <- function(label, options) structure(list(label = label, options = options), class = "minimaxr_pick_one")

# A named list of some recipes.
pick_some <- function(label, options, value) {
  structure(list(label = label, options = options, value = value), class = "minimaxr_pick_some")
}

is_pick_some <- function(control) inherits(control, "minimaxr_pick_some")

control_id <- function(...) paste(..., sep = "_")
