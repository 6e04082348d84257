test_that("the add-in opens the explorer", {
  addin <- read.dcf(system.file("rstudio", "addins.dcf", package = "minimaxr"))
  expect_identical(getExportedValue("minimaxr", addin[[1, "Binding"]]), explore_risk)
})

test_that("the app can be had without running it", {
  skip_if_not_installed("shiny")
  app <- explore_risk(port = 4321, run = FALSE)
  expect_s3_class(app, "shiny.appobj")
  expect_equal(app$options, list(host = "127.0.0.1", port = 4321))
  expect_error(explore_risk(port = "4321"), class = "minimaxr_argument")
})

skip_without_browser()

# The tests share one page, which is only found if it is announced on 127.0.0.1 whatever the options say.
page <- local_page(function() {
  options(shiny.host = "127.0.0.2")
  minimaxr::explore_risk()
})
image <- "document.querySelector('#plot img')?.src"
visit <- function(query = "") page_open(page, paste0(page_run(page, "location.origin"), "/?", query))
choose <- function(id, value) page_run(page, sprintf("void $('#%s').val('%s').change()", id, value))
focus_on <- function(selector) page_run(page, paste0(js_element(selector), ".focus()"))
query <- function() page_run(page, "decodeURIComponent(location.search)")
visible <- function(selector, field) {
  unlist(page_run(page, sprintf("$('%s').filter(':visible').toArray().map(each => each.%s)", selector, field)))
}

test_that("every control starts on a value that the server accepts", {
  page_wait(page, image)
  sent <- page_run(page, "Shiny.shinyapp.$inputValues")
  for (name in names(explorer_models())) {
    expected <- utils::head(explorer_inputs(name), -2)
    expect_equal(lapply(sent[names(expected)], unlist), expected)
  }
  expect_equal(query(), "")
})

test_that("the plot follows a slider that never rests", {
  page_wait(page, image)
  page_run(page, paste("void (window.before =", image, ")"))
  track <- page_run(page, "binomial_n.getBoundingClientRect().toJSON()")
  mouse <- function(type, x) page$Input$dispatchMouseEvent(type, x, track$y + 10, button = "left", clickCount = 1)
  mouse("mousePressed", track$x + 22)
  moves <- 0
  poll(what = "a redraw during the drag", function() {
    moves <<- moves + 1
    mouse("mouseMoved", track$x + 40 + 5 * (moves %% 20))
    page_run(page, paste(image, "!== before"))
  })
  mouse("mouseMoved", track$x + 500)
  mouse("mouseReleased", track$x + 500)
  page_wait_text(page, "#code", "model_binomial(100)")
  expect_equal(query(), "?binomial_n=100")
})

test_that("the page offers just what bears on the view", {
  visit("model=normal&normal_model_space=whole&view=least_favourable")
  page_wait_text(page, "#plot", "No proper prior")
  expect_equal(visible("select", "id"), c("model", "normal_model_space", "normal_loss"))

  page_run(page, "Shiny.setInputValue('normal_n', 'quit()')")
  page_wait_text(page, "#plot", "not one of those on offer")

  # A model that lacks the open view hides it, and opens the first.
  choose("model", "mean_variance")
  page_wait_text(page, "#code", "risk_curve")
  expect_equal(visible("#view input", "value"), c("risk", "bayes_risk", "posterior", "coverage", "power"))

  visit("view=coverage")
  page_wait(page, image)
  expect_false("binomial_prior" %in% visible("select", "id"))
  page_click(page, "#binomial_intervals [value=credible]")
  page_wait_text(page, "#code", "ci_credible(prior, level)")
  expect_true("binomial_prior" %in% visible("select", "id"))
})

test_that("the plot is wide, whole and in sight with each slider, in RStudio's Viewer and on a projector", {
  withr::defer(page_resize(page, 1280, 720))
  visit("binomial_model_space=bounded&binomial_rules=mle,bayes,linear")
  in_sight <- "element => {
    const box = element.getBoundingClientRect();
    const corners = [[box.left + 3, box.top + 3], [box.right - 3, box.bottom - 3]];
    return corners.every(corner => document.elementFromPoint(...corner) === element);
  }"
  for (size in list(c(450, 500), c(450, 700), c(1280, 720))) {
    page_resize(page, size[1], size[2])
    page_wait(page, "(img => img?.width === plot.clientWidth && img.height === plot.clientHeight)($('#plot img')[0])")
    page_wait(page, "!$('html').hasClass('shiny-busy')")
    panel <- page_run(page, "Shiny.shinyapp.$values.plot.coordmap.panels[0].range")
    expect_gt(panel$right - panel$left, 340)
    expect_gt(panel$bottom - panel$top, 150)
    expect_equal(page_run(page, "[document.body.scrollWidth, document.body.scrollHeight]"), as.list(size))
    expect_equal(unlist(page_run(page, sprintf(
      "$('.slider input:visible').toArray().map(slider => (slider.focus(), [slider, $('#plot img')[0]].every(%s)))",
      in_sight
    ))), rep(TRUE, 7))
  }
})

test_that("each menu has room for its longest entry on a projector", {
  visit("model=mean_variance")
  page_wait(page, image)
  lacking <- page_run(page, "$('select:visible').toArray().map(menu => {
    const room = menu.offsetWidth;
    menu.style.width = 'max-content';
    return menu.offsetWidth - room;
  })")
  expect_lte(max(unlist(lacking)), 0)
})

test_that("every control works by keyboard, and tabbing changes nothing", {
  visit("view=power&binomial_model_space=bounded")
  page_wait(page, image)
  before <- query()
  focused <- "(field => {
    const marked = getComputedStyle(field.type === 'radio' ? field.nextElementSibling : field);
    return { id: field.id || field.value, outline: marked.outlineStyle === 'none' ? '' : marked.outlineWidth };
  })(document.activeElement)"
  stops <- c(
    "power", "model", paste0("binomial_", c(
      "n", "model_space", "model_space_bounded_lower", "model_space_bounded_upper", "null_side", "null_value", "alpha"
    )),
    "wald", "score", "exact", "likelihood", "credible", "hpd", "ump", "copy", "link", "code"
  )
  for (stop in stops) {
    page_press(page, "Tab")
    expect_equal(page_run(page, focused), list(id = stop, outline = "3px"))
  }
  expect_equal(query(), before)

  # As a screen reader gets them.
  nodes <- Filter(function(node) !node$ignored, page$Accessibility$getFullAXTree()$nodes)
  with_role <- function(roles) Filter(function(node) node$role$value %in% roles, nodes)
  name <- function(node) node$name$value
  sliders <- with_role("slider")
  expect_equal(
    rlang::set_names(vapply(sliders, function(node) as.numeric(node$value$value), 0), vapply(sliders, name, "")),
    c(n = 10, `Lower end` = 0.2, `Upper end` = 0.8, `Null value` = 0.5, Level = 0.05), tolerance = 1e-6
  )
  expect_true(all(nzchar(vapply(with_role(c("radio", "checkbox", "combobox", "button")), name, ""))))
  expect_match(page_run(page, "$('#plot img').attr('alt')"), "^Power plot: Binomial.*wald size 0.05")

  press_on <- function(selector, key, code) {
    focus_on(selector)
    page_press(page, key)
    page_wait_text(page, "#code", code)
  }
  press_on("#binomial_n", "ArrowRight", "model_binomial(11,")
  press_on("#binomial_model_space_bounded_lower", "ArrowLeft", "c(0.19, 0.8)")
  press_on("#binomial_model_space_bounded_upper", "End", "c(0.19, 1)")
  press_on("#binomial_null_side", "ArrowDown", "c(0.5, Inf)")
  press_on("#binomial_tests [value=exact]", " ", "ci_exact")
  press_on("#view :checked", "ArrowLeft", "coverage_curve")
  expect_equal(page_text(page, ".slider:has(#binomial_n) span"), "11")

  page_run(page, "document.addEventListener('copy', event => window.copied = event.target.value)")
  focus_on("#copy")
  page_press(page, "Enter")
  expect_s3_class(paste_and_run(page_run(page, "copied")), "ggplot")
  page_press(page, "Tab")
  page_press(page, "Enter")
  expect_equal(page_run(page, "copied"), page_run(page, "location.href"))
})

test_that("a reload restores the settings, and a mangled link falls back to the defaults", {
  visit("model=poisson&poisson_n=4&poisson_rules=linear&poisson_rules_linear_slope=0.50")
  page_click(page, "#view [value=max_risk]")
  choose("poisson_loss", "absolute")
  page_wait(page, "/loss_absolute[^]*max_risk/.test(code.innerText)")
  shown <- page_text(page, "#code")
  expect_match(shown, "model_poisson[(]4.*list[(]linear = est_linear[(]0.5, 0.5[)][)]")
  page_reload(page)
  page_wait(page, image)
  expect_equal(page_text(page, "#code"), shown)

  visit(paste(
    "model=quit()&view=&binomial_n=101&binomial_loss=stein&binomial_rules=mle,stop(1)&binomial_prior=",
    "binomial_prior_beta_shape1=2.55&binomial_prior_beta_shape2=%E0%A4&normal_n=&other=kept",
    sep = "&"
  ))
  page_wait(page, image)
  expect_equal(page_text(page, "#code"), script_text(explorer_script(explorer_inputs("binomial"))))
  expect_equal(query(), "?other=kept")

  visit("model=mean_variance&view=minimax&mean_variance_rules=")
  page_wait_text(page, "#plot", "Tick at least one")
  expect_equal(query(), "?model=mean_variance&mean_variance_rules=")
})

test_that("slow work is announced until it ends", {
  # The server works for as long as this file exists.
  gate <- withr::local_tempfile(lines = "")
  slow <- local_page(args = list(gate), function(gate) {
    hold <- bquote(while (file.exists(.(gate))) Sys.sleep(0.05))
    trace("explorer_plot", hold, where = asNamespace("minimaxr"), print = FALSE)
    minimaxr::explore_risk()
  })
  page_wait_text(slow, "[role=status]#working", "Working")
  unlink(gate)
  page_wait(slow, paste(image, "&& working.innerText === ''"))
  expect_equal(page_text(slow, "#warnings"), "")
})
