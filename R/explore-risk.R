#' Explore a decision problem with sliders
#'
#' What happens to the risk, the posterior or an interval's coverage as the problem changes? This opens a page on which
#' you choose a model, `n`, a loss, a prior and some rules. The plot follows each slider. Below it stands the R code
#' that drew it, ready to paste into a script. In RStudio it is also under **Addins > Explore risk**.
#'
#' | View | Plots |
#' | --- | --- |
#' | Risk, Maximum risk, Bayes risk | [risk_curve()], [max_risk()] and [bayes_risk()] of the ticked estimators |
#' | Posterior | [posterior_dist()], with the prior and the likelihood |
#' | Least favourable prior, Minimax rule | the fit of [minimax()] |
#' | Coverage | [coverage_curve()] of the ticked intervals |
#' | Power | the power of the ticked tests, with the null and each [test_size()] marked |
#'
#' Apart from [test_ump()], each test rejects where an interval misses the null. For a test of level \eqn{\alpha}, the
#' interval has level \eqn{1 - \alpha} if the null is one value, and \eqn{1 - 2\alpha} if it is one-sided.
#'
#' The models are the binomial, Bernoulli, normal mean, Poisson, exponential, normal variance and uniform, each on its
#' whole space or a bounded one, and the negative binomial on a bounded one. Those with several parameters are two
#' binomial arms (their difference, or which is better), a multinomial of three cells, and the normal mean and variance.
#' Each of these has one loss, and the last has no maximum risk, minimax rule or size. Intervals and tests are about the
#' arms' difference, and about the multinomial's first cell.
#'
#' A setting that has no answer, such as a minimax rule for an unbounded Poisson mean, shows the reason and the control
#' to move. A computation is stopped after ten seconds. For longer ones, and for values beyond the sliders' ranges, copy
#' the code and run it yourself.
#'
#' Tab moves from control to control. The arrow keys move a slider or change the view, and the space bar ticks a box.
#'
#' The page needs the shiny package, and is served to this computer alone. The console is busy until you press Esc, or
#' Ctrl+C in a terminal.
#'
#' @section Handing out a link:
#' The page's address holds every setting, and **Copy link** copies it. A setting in a link that the page does not offer
#' falls back to its default. A link opens wherever the explorer is served at the same host and port:
#'
#' * **Students have R.** You and they all run `explore_risk(port = 4321)`, and they then open your link.
#' * **On a Shiny server,** publish a file `app.R` that holds `minimaxr::explore_risk(run = FALSE)`.
#' * **From your computer,** run `shiny::runApp(explore_risk(run = FALSE), host = "0.0.0.0", port = 4321)`, and open the
#'   page under your computer's name on the network. Anyone on that network can then use it. One R process serves all
#'   in turn, so a slow setting holds up the class.
#'
#' @param port The port to serve the page on. By default it is a free one, which differs from run to run.
#' @param run Whether to open the page. `FALSE` returns the Shiny app instead.
#' @return Nothing, as it runs until it is interrupted; or the app.
#' @examples
#' if (interactive()) explore_risk()
#' @export
explore_risk <- function(port = getOption("shiny.port"), run = TRUE) {
  if (!is.null(port)) port <- check_count(port, 65535)
  run <- check_flag(run)
  rlang::check_installed("shiny", "to open the explorer.", version = "1.7.0")
  app <- shiny::shinyApp(explorer_page(), explorer_server, options = list(host = "127.0.0.1", port = port))
  if (!run) {
    return(app)
  }
  cli::cli_inform("To stop the explorer, press Esc in the console, or Ctrl+C in a terminal.")
  shiny::runApp(app)
}
