# Drives a Shiny app or a learnr tutorial in headless Chromium. Both stop when the calling test ends.

find_browser <- function() {
  paths <- c(Sys.getenv("CHROMOTE_CHROME"), Sys.which(c("chromium", "chromium-browser", "google-chrome")))
  unname(paths[nzchar(paths)][1])
}

skip_without_browser <- function() {
  skip_on_cran()
  # CI sets this, so that a missing browser or package fails there.
  if (Sys.getenv("MINIMAXR_BROWSER_TESTS") != "required") {
    skip_if(is.na(find_browser()), "Chromium is not on the path")
    for (package in c("chromote", "shiny")) skip_if_not_installed(package)
  }
}

poll <- function(holds, what, seconds = 60) {
  deadline <- Sys.time() + seconds
  while (!isTRUE(holds())) {
    if (Sys.time() > deadline) stop("Gave up waiting for ", what, call. = FALSE)
    Sys.sleep(0.1)
  }
}

# `start(...)` runs in a fresh R process and serves until it is killed. Returns the address that Shiny announces.
local_server <- function(start, args = list(), env = parent.frame()) {
  log <- withr::local_tempfile(.local_envir = env)
  server <- callr::r_bg(start, args, stdout = log, stderr = "2>&1", supervise = TRUE)
  withr::defer(server$kill_tree(), env)
  output <- function() paste(readLines(log, warn = FALSE), collapse = "\n")
  address <- function() regmatches(output(), regexpr("http://127\\.0\\.0\\.1:[0-9]+", output()))
  poll(function() length(address()) > 0 || !server$is_alive(), paste("a server on 127.0.0.1:\n", output()), 120)
  if (!server$is_alive()) stop("The server ended:\n", output(), call. = FALSE)
  # Shiny announces the address just before it listens.
  answers <- function() !inherits(try(suppressWarnings(readLines(address(), 1)), silent = TRUE), "try-error")
  poll(answers, paste("an answer from", address()))
  address()
}

local_tab <- function(env = parent.frame()) {
  flags <- c(
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    paste0("--user-data-dir=", withr::local_tempdir(.local_envir = env)),
    # Chromium refuses to start as root with its sandbox.
    if (Sys.info()[["effective_user"]] == "root") "--no-sandbox"
  )
  withr::local_options(chromote.timeout = 60)
  browser <- chromote::Chromote$new(chromote::Chrome$new(find_browser(), flags))
  withr::defer(browser$close(), env)
  browser$default_timeout <- 60
  browser$new_session(width = 1280, height = 720)
}

# Serves `start` and opens it at the size of a projector. Returns the page, once Shiny has connected.
local_page <- function(start, args = list(), env = parent.frame()) {
  skip_without_browser()
  address <- local_server(start, args, env)
  page <- local_tab(env)
  page$Page$navigate(address)
  page_wait(page, "window.Shiny?.shinyapp?.isConnected()")
  page
}

# The value of some JavaScript.
page_run <- function(page, script) {
  answer <- page$Runtime$evaluate(script, returnByValue = TRUE, awaitPromise = TRUE)
  if (!is.null(answer$exceptionDetails)) stop(answer$exceptionDetails$exception$description, call. = FALSE)
  answer$result$value
}

page_wait <- function(page, condition, seconds = 60) {
  poll(function() page_run(page, sprintf("Boolean(%s)", condition)), condition, seconds)
}

js_string <- function(text) encodeString(text, quote = '"')

js_element <- function(selector) sprintf("document.querySelector(%s)", js_string(selector))

page_text <- function(page, selector) page_run(page, paste0(js_element(selector), ".innerText"))

page_wait_text <- function(page, selector, text, seconds = 60) {
  page_wait(page, sprintf("%s?.innerText.includes(%s)", js_element(selector), js_string(text)), seconds)
}

page_click <- function(page, selector) {
  page_wait(page, js_element(selector))
  invisible(page_run(page, paste0(js_element(selector), ".click()")))
}

page_resize <- function(page, width, height) {
  page$Emulation$setDeviceMetricsOverride(width = width, height = height, deviceScaleFactor = 1, mobile = FALSE)
  page_wait(page, sprintf("innerWidth === %d && innerHeight === %d", width, height))
}

# Presses and releases a key as a keyboard does. `key` is named as in JavaScript's KeyboardEvent, such as "ArrowLeft",
# " " or "a", and `modifiers` are among "Alt", "Control", "Meta" and "Shift".
page_press <- function(page, key, modifiers = character()) {
  named <- c(
    Backspace = 8, Tab = 9, Enter = 13, Escape = 27, PageUp = 33, PageDown = 34, End = 35, Home = 36,
    ArrowLeft = 37, ArrowUp = 38, ArrowRight = 39, ArrowDown = 40
  )
  stopifnot(key %in% c(names(named), " ", letters, LETTERS, 0:9))
  code <- if (key %in% names(named)) named[[key]] else utf8ToInt(toupper(key))
  bits <- sum(c(Alt = 1, Control = 2, Meta = 4, Shift = 8)[modifiers])
  typed <- if (key == "Enter") "\r" else if (nchar(key) == 1) key
  if (!all(modifiers == "Shift")) typed <- NULL
  send <- function(type, ...) {
    page$Input$dispatchKeyEvent(type, modifiers = bits, key = key, windowsVirtualKeyCode = code, ...)
  }
  if (is.null(typed)) send("rawKeyDown") else send("keyDown", text = typed)
  invisible(send("keyUp"))
}

page_reload <- function(page) page_open(page, NULL)

# Goes to an address, or reloads. Returns once the new page has connected.
page_open <- function(page, address) {
  page_run(page, "void (window.isOldPage = true)")
  if (is.null(address)) page$Page$reload() else page$Page$navigate(address)
  # A script fails if it meets the moment between the two pages.
  connected <- function() try(page_run(page, "!window.isOldPage && window.Shiny?.shinyapp?.isConnected()"), TRUE)
  poll(connected, "the new page")
}
