#' @keywords internal
#' @section What a number promises:
#' * Exact and quadrature results are right to a relative 1e-9, tiny ones too. Where that cannot be had, a warning
#'   says so. The `error` column estimates the absolute error.
#' * An infinite risk is `Inf`, even if the probability that causes it underflows. 0 log 0 is 0, and an outcome of
#'   probability 0 adds nothing.
#' * Ties are decided as on paper: `abs(4 / 10 - 0.3) > 0.1` is false.
#' * A maximum is global. It counts end points and one-sided limits.
#' * Locations are looser than values: a crossing is right to 1e-7, a maximiser to 1e-5 and the Bayes action of a
#'   custom loss to 1e-6.
#' * Your own code on continuous data can only be sampled, unless it is a plainly linear rule. That happens at a
#'   sixteenth of the standard error, at the constants that the code contains, and out to ever wider `theta`. A maximum
#'   or a crossing that rests on such samples has `searched = TRUE`.
#'
#' @section Limits:
#' | What | Limit |
#' | --- | --- |
#' | trials of a Bernoulli or binomial model | 1e10 |
#' | size of a normal sample | 1e15 |
#' | means of a normal vector | 1e7 |
#' | norm of a mean vector, for a rule that changes only its length | 1e70 standard errors |
#' | counts at which your own rule is always evaluated | all up to n = 1e6; past that, those near `theta` and a spread |
#' | smooth pieces of your own rule on continuous data | 200,000 |
#' | space of [minimax()] | 128 standard errors wide, a ball of radius 64, or 1,500 points |
#' | possible counts in [minimax()] under a loss with a kink | 450; 1,700 under absolute or linear loss on an interval |
#' | `n` of a Poisson, exponential, variance or uniform model | 1e10 |
#' | expected total of Poisson counts | 1e14; a search of an unbounded space goes to about 1e8 |
#' | search of an unbounded rate, variance or upper end | a factor of 1e10 beyond the constants in the problem |
#' | outcomes of [model_discrete()] or [model_finite()] | 10,000 |
#' | rules that [all_rules()] lists | 10,000 |
#' | `reps` of a [simulation] | 1e8 |
#' | size of a simulated sample | 1e7, and 1e11 values in all at each theta |
#'
#' @useDynLib minimaxr, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang %||% caller_arg caller_env .data
"_PACKAGE"
