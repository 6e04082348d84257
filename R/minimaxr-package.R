#' @keywords internal
#' @details Start with `vignette("minimaxr")`, the first of eight lessons.
#' @section What a number promises:
#' * Exact and quadrature results are right to a relative 1e-9, tiny ones too, and integrals in several dimensions to
#'   1e-7. Where that cannot be had, a warning says so. The `error` column estimates the absolute error.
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
#' A call that goes past one of these is refused. Below them, only memory and patience count: long work can be
#' interrupted, though one step of algebra on a covariance of several thousand rows has to finish first.
#'
#' | What | At most |
#' | --- | --- |
#' | `n` of a normal mean or mean vector | 1e15 |
#' | `n` of the other built-in models | 1e10 |
#' | `n` of your own model | 1e7 |
#' | means of a normal vector | 1e7 |
#' | values in one argument, and rows of a result | 1e8 |
#' | outcomes of [model_discrete()] or [model_finite()] | 10,000 |
#' | outcomes of [model_discrete()] times the points of its space | 1e8 |
#' | expected total of Poisson counts | 1e14 |
#' | total that a prior expects, where a Bayes risk has to sum over Poisson counts | 2.5e9 |
#' | likely values of a new count, under a [loss_predictive()] that has to sum over them | 10,000 |
#' | norm of a mean vector, for a rule that changes only its length | 1e70 standard errors |
#' | smooth pieces of your own code on continuous data | 200,000 |
#' | rules that [all_rules()] lists | 10,000 |
#' | outcomes in an exact sum over samples, which is otherwise simulated | see [estimators] |
#' | `reps` of a [simulation] | 1e8 |
#' | size of a simulated sample | 1e7, and 1e11 values in all at each theta |
#' | `n` that [sample_size()] tries | 8.6e9 |
#' | size of a sample for [key_rule()] | 10,000 |
#'
#' These apply to [model_two_arms()] and [model_multinomial()].
#'
#' | What | At most |
#' | --- | --- |
#' | pairs of counts on two arms | 5.1e7, and 1.1e6 for [min_coverage()] |
#' | multinomial outcomes in a search, unless it is simulated or the rule acts cell by cell | 2e6 |
#' | in that search, likely outcomes times the length of an estimate times (cells - 1)^2 | 2e7 |
#' | `n` in a search for a rule that acts cell by cell, under absolute loss | about 10,000 |
#' | in that search, `n` times the number of unlike cells | about 1e7 |
#' | outcomes in the table of a Bayes rule under [prior_dirichlet()], unless it acts cell by cell | 20,000 |
#'
#' The numerical solver of [minimax()] has limits of its own.
#'
#' | What | At most |
#' | --- | --- |
#' | width of the space | 128 standard errors, which is `n` = 1,600 for coin tosses |
#' | radius of a ball | 64 standard errors |
#' | points of a finite space | 1,500 |
#' | possible counts | 1e6 |
#' | possible counts under a loss with a corner, such as absolute loss | 3,000 |
#' | instead, for finitely many actions on counts | 20,000 counts, and 5e7 for thetas times (counts + actions) |
#' | pairs of counts on two arms, times one less than the number of any listed actions | 4,000, or 62 in each arm |
#' | a count in one arm | 200 |
#' | `n` of a multinomial | 20 on three cells, and 10 on four; more cells need a closed form |
#'
#' A search has to end somewhere, and extrapolates from there.
#'
#' | What | Reach |
#' | --- | --- |
#' | an unbounded Poisson mean | an expected total of about 1e8 |
#' | an unbounded rate, variance or upper end | a factor of 1e10 beyond the constants in the problem |
#' | counts at whose interval ends the coverage is visited | all up to n = 1e7; past that, `searched` |
#' | counts at which your own rule is always evaluated | all up to n = 1e6; past that, those near `theta` and a spread |
#'
#' @section Saving your work:
#' Models, losses, priors, estimators, fits, results and answer keys can be saved with [saveRDS()], and later versions
#' of the package open them. Where one holds code of yours, it keeps the values that the code's variables and functions
#' had when it was made. A variable that it sets with `<<-`, one inside an environment that it names, and a package's,
#' is looked up each time. An object from a newer version, in a format that this one does not know, is refused.
#'
#' @references Wald (1950) founded statistical decision theory. Chapter 12 of Wasserman (2004) is a short introduction;
#' Ferguson (1967), Berger (1985) and Lehmann and Casella (1998) are full courses.
#' @template references
#' @templateVar sources berger1985 ferguson1967 lehmann1998 wald1950 wasserman2004
#' @useDynLib minimaxr, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang %||% caller_arg caller_env .data
"_PACKAGE"
