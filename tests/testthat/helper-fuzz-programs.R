# Random programs, written as a user's script that ends by assigning `code`.
#
# A template is "code", or "definitions @ code", or for a body "definitions @ further arguments @ code". Its slots are
#   <e> an expression, <c> a condition, <v> a variable, <k> a number, <u> an expression in a helper's argument `u`,
#   <x> and <y> the first and second variable, <d> a reading of the data, <p> a condition that holds at few values,
#   <1>, <2> and <3> new names, and <r>...</r> a number that is made into a result that suits the role.
# The `plain` templates are those that the package can translate, and the others have to be called.

fuzz_expressions <- list(plain = c(
  "(<e> + <e>)", "(<e> - <k> * <e>)", "(<e> * <v>)", "(<e> / <k>)", "(-<e>)", "(<e> / (1 + <v>^2))", "abs(<e>)",
  "sqrt(abs(<e>))", "exp(-<e>^2)", "log(2 + <e>^2, base = 3)", "log(base = 2, 1 + abs(<e>))", "tanh(<e>)", "sin(<v>)",
  "sign(<v> - <k>)", "floor(<v> + <k>)", "round(digits = 1, <v> + 0.0137)", "(<v> %% 1.37)", "max(<e>, <e>)",
  "min(<e>, <k>, <e>)", "pmax(<k>, <e>)", "sum(<e>)", "prod(<e>)", "max(<e>)", "c(<e>)", "as.numeric(<c>)",
  "(<c>) * <e>", "ifelse(<c>, <e>, <e>)", "(if (<c>) <e> else <e>)", "(if (<p>) <e> else <v>)", "pnorm(<e>)",
  "pnorm(<v>, <k>, lower = FALSE)", "dnorm(sd = 2, <e>, <v>)", "dnorm(<v>, log = TRUE)", "plogis(<e>, scale = 2)",
  "dgamma(1 + <v>^2, 2, scale = <k>)", "dexp(abs(<v>), <k>)", "dt(<v>, 3)", "stats::pnorm(<e>)", "base::max(<e>, <k>)",
  "(<e> |> tanh())", "(<e> |> pmin(<k>))",
  # The pipe's placeholder does not parse before R 4.2.
  if (getRversion() >= "4.2") "(<k> |> dnorm(x = <v>, mean = _))" else "(<k> |> dnorm(x = <v>))", "pi * <v>",
  "<1> <- <k> @ (<1> * <e>)", "<1> <- 2L @ (<e> / <1>)", "<1> <- c(a = <k>, b = <k>) @ (<1>[['b']] + <1>[1] * <e>)",
  "<1> <- list(weight = <k>) @ (<1>$w * <e>)", "<1> <- c(<k>, <k>, <k>) @ (sum(<1>) * <e> - mean(<1>[-1]))",
  "<1> <- function(u) <u> @ <1>(<e>)", "<1> <- function(u) <u> @ (<e> |> <1>())", "<1> <- tanh @ <1>(<e>)",
  "<1> <- function(x, theta) x - 2 * theta @ <1>(theta = <e>, <e>)",
  "<1> <- function(first, second = <k>) first / 2 - second @ <1>(sec = <e>, <e>)",
  "<1> <- function(u, by = u / 2) <u> + by @ <1>(<e>)", "<1> <- function(u, n) <u> / n @ <1>(<e>, 4)",
  "<2> <- <k>; <1> <- function(u) u * <2>; <3> <- function(u, <2> = 5) <1>(u) + <2> @ <3>(<e>)",
  "<2> <- function(by) function(u) <u> * by; <1> <- <2>(<k>); by <- 9 @ <1>(<e>)",
  "<2> <- function(n) function(u) u / n; <1> <- <2>(13) @ <1>(<e>)",
  "<1> <- local({ <2> <- <k>; function(u) u - <2> }); <2> <- 8 @ (<1>(<e>) + <2>)",
  "<1> <- list(g = function(u) <u>, h = function(u) <u>) @ (<1>$h(<e>) - <1>[['g']](<v>))",
  "<1> <- function(g, u) g(u) + 1; <2> <- function(u) <u> @ <1>(<2>, <e>)",
  "<1> <- function(u, sin) sin(u) @ <1>(<e>, tanh)", "<1> <- function(u, abs = 2) abs(u) * abs @ <1>(<e>)",
  "<1> <- function(u) { if (u > <k>) return(<u>); u <- u / 2; <u> } @ <1>(<e>)",
  "`%<1>%` <- function(a, b) a - b / 2 @ (<e> %<1>% <e>)"
), called = c(
  "(function(u) <u>)(<e>)", "(\\(u, by = <v>) u - by)(<e>)", "sum(<e>, <e>)", "mean(c(<e>, <k>))",
  "max(c(<e>, <k>) * 1:2)", "sum(<v> * 1:3)", "sum(pmax(<v>, c(<k>, <k>)))", "median(c(<e>, <v>, <k>))",
  "c(<e>, <e>)[1 + (<c>)]", "ifelse(no = <e>, yes = <e>, test = <c>)", "max(<e>, NA, na.rm = TRUE)",
  "switch(1 + (<c>), <e>, <e>)", "switch(if (<c>) 'a' else 'z', a = , b = <e>, <e>)", "isTRUE(<c>)",
  "sum(sapply(1:2, function(i) i * <e>))", "Reduce(`+`, list(<e>, <v>))", "do.call(max, list(<e>, <k>))",
  "local({ <1> <- <e>; <1> / 2 })", "with(list(<1> = <k>), <1> * <e>)", "pnorm(<v>, lower.tail = <c>)",
  "<1> <- c(<k>, <k>, <k>) @ <1>[findInterval(<v>, c(0.453, 2.531)) + 1]",
  "<1> <- function(...) sum(...) / ...length() @ <1>(<e>, <e>)",
  "<1> <- function(u, ...) pnorm(u, ...) @ <1>(<e>, sd = 2)",
  "<1> <- function(u, by) if (missing(by)) <u> else by @ <1>(<e>)",
  "<1> <- function(u, unused) <u> @ <1>(<e>, stop('never'))",
  "<1> <- function(u, i = 2) if (i == 0) u else <1>(u / 2 + 1, i - 1) @ <1>(<e>)",
  "<1> <- Vectorize(function(u) if (u > <k>) <u> else 0) @ <1>(<e>)",
  "<1> <- lapply(1:2, function(i) function(u) u * i + <k>) @ <1>[[1 + (<c>)]](<e>)",
  "<1> <- approxfun(0:2, c(<k>, <k>, <k>), rule = 2) @ <1>(<v>)",
  "<1> <- function(u) UseMethod('<1>'); <1>.default <- function(u) <u> @ <1>(<e>)",
  "<2> <- <k>; mean.<1> <- function(x, ...) unclass(x) * <2> @ mean(structure(<e>, class = '<1>'))",
  "<2> <- structure(<k>, class = '<1>'); `*.<1>` <- function(e1, e2) unclass(e1) - unclass(e2) @ (<2> * <e>)"
))

fuzz_conditions <- c(
  "<v> > <k>", "<e> <= <k>", "<v> == 3", "<p>", "!(<v> < <k>)", "<v> > <k> && <v> < 4.1", "<p> || <v> < -<k>",
  "xor(<v> > 0.453, <v> > <k>)"
)

fuzz_bodies <- list(plain = c(
  "<r><e></r>", "<r><e></r>", "<r><k> * <d></r>", "{ <1> <- <e>; <2> = <1> * <k>; <r><2> - <1> + <e></r> }",
  "{ <1> <- <e>; if (<c>) <1> <- <1> + <e>; <r><1></r> }", "if (<c>) <r><e></r> else if (<c>) <r><e></r> else <r>1</r>",
  "{ if (<c>) { <1> <- <e> } else { <1> <- <k> }; <r><1></r> }", "{ <1> <- <r><e></r> }",
  "<1> <- <k> @ @ { <2> <- <1>; <1> <- <e>; <r><1> - <2></r> }",
  "<1> <- <k> @ @ { if (<p>) <1> <- <e>; <r><1></r> }",
  "<1> <- <k>; <2> <- function(u) u + <1> @ @ { <1> <- <e>; <r><2>(<1>)</r> }",
  "{ tanh <- <e>; <r>tanh(tanh)</r> }", "{ sin <- tanh; <r>sin(<e>)</r> }",
  "@ <1> = <k> @ <r><1> * <e></r>", "@ <1> = <e> @ <r><1> + <e></r>", "@ <1> = 2 * <2>, <2> = <e> @ <r><1></r>",
  "<2> <- <k> @ <1> = <2> @ <r><1> * <e></r>", "@ <1> = tanh @ <r><1>(<e>)</r>", "@ ... @ <r><e></r>",
  "@ <1> = TRUE @ if (<1>) <r><e></r> else stop('never')", "@ <1> = stop('never') @ <r><e></r>",
  "@ <1> = <k> @ { if (<c>) return(<r><1></r>); <1> <- <1> + <e>; return(<r><1></r>) }"
), called = c(
  "@ <1> = <2> / 2 @ { <2> <- <e>; <r><1></r> }",
  "@ <1> = <2> @ { <2> <- <k>; if (<p>) <3> <- <1>; <2> <- <e>; <r><1></r> }",
  "@ <1> = <2>, <2> = <3> @ { <3> <- <k>; <1> <- <1> + <2>; if (<p>) <3> <- <e>; <r><1> + <2></r> }",
  "@ <1> = c('half', 'all') @ { <1> <- match.arg(<1>); switch(<1>, all = <r><e></r>, half = <r><e> / 2</r>) }",
  "@ <1> = NULL @ { if (is.null(<1>)) <1> <- <e>; <r><1></r> }",
  "@ <1> = 1 @ { for (i in 1:3) if (<c>) return(<r>i * <1></r>); <r><e></r> }",
  "{ <1> <- function(u) u * <2>; <2> <- <e>; <r><1>(<e>)</r> }", "{ <1> <- function(<x>) <x> / 2; <r><1>(<e>)</r> }",
  "{ <1> <- 0; for (i in 1:3) { if (i == 2) next; <1> <- <1> + <e> / i }; <r><1></r> }",
  "{ <1> <- abs(<e>); while (<1> > 2.713) <1> <- <1> / 2; <r><1></r> }",
  "{ <1> <- c(<k>, <k>); <1>[2] <- <e>; <r>sum(<1>)</r> }", "{ <1> <- list(a = <e>); <r><1>$a</r> }",
  "{ <1> <- 0; <2> <- function(u) <1> <<- <1> + u; <2>(<e>); <2>(<k>); <r><1></r> }",
  "{ stopifnot(is.numeric(<x>)); <1> <- <2> <- <e>; <r><1> + <2></r> }", "{ sum <- function(...) 2; <r><e></r> }"
))

# What else is lying about in the workspace. Most of the masks agree with R's function near 0, as a spot check would.
fuzz_clutter <- c(
  "x <- 1:3; theta <- 7; estimate <- 3; u <- 11; i <- 5", "c <- 2; sum <- 3; mean <- 4; max <- 5; exp <- 6", "pi <- 3",
  "tanh <- function(x) base::tanh(x) + (x > 2.513)", "pmax <- function(a, b) base::pmax(a, b) + (b > 2.513)",
  "pnorm <- function(q, ...) stats::pnorm(q, ...) / (1 + (q > 2.513))", "sin <- cos", "floor <- ceiling",
  "mean <- function(x, ...) base::mean(x, ...) + (x[1] < 0)", "median <- function(x, ...) x[1]", "sd <- var",
  "sum <- function(...) base::sum(...) + 1", "ifelse <- function(test, yes, no) yes - no * test",
  "mean.numeric <- function(x, ...) mean.default(abs(x))", "median.numeric <- function(x, ...) min(x)"
)

# Names that R has other uses for come first.
fuzz_names <- c("t", "df", "beta", "gamma", "scale", "p", "k", "T", "f", "lambda", "q", "weights")

# The state of one program, with the `definitions` that it has so far.
fuzz_writer <- function(role, arguments) {
  list2env(list(
    role = role, arguments = arguments, kinds = c("plain", if (with_chance(0.4)) "called"), definitions = NULL,
    names = c(sample(fuzz_names, 4), paste0("v", 1:500)), used = 0
  ))
}

fuzz_template <- function(writer, templates) sample(templates[[sample(writer$kinds, 1)]], 1)

fuzz_slot <- function(slot, writer, variables, depth) {
  fill <- function(template, leaves = variables) fuzz_fill(template, writer, leaves, depth - 1)[2]
  switch(slot,
    `<e>` = fill(if (depth > 0 && with_chance(0.8)) fuzz_template(writer, fuzz_expressions) else "<v>"),
    `<u>` = fill("<e>", "u"),
    `<c>` = fill(sample(fuzz_conditions, 1)),
    `<p>` = fill(one_of("abs(<v> - 0.55) < 0.03", "abs(<v> - 4) < 1.13", "<v> < -1.9")),
    `<v>` = fill(sample(variables, 1)),
    `<d>` = fill(sample(writer$role$leaves, 1)),
    `<k>` = format(sample(20:300, 1) / 100 + 0.003),
    `<x>` = writer$arguments[1],
    `<y>` = writer$arguments[2]
  )
}

# Returns the further arguments and the code, and leaves the definitions with the writer.
fuzz_fill <- function(template, writer, variables, depth) {
  if (!grepl("<", template, fixed = TRUE)) {
    return(c("", template))
  }
  for (slot in c("<1>", "<2>", "<3>")) {
    if (!grepl(slot, template, fixed = TRUE)) next
    writer$used <- writer$used + 1
    template <- gsub(slot, writer$names[writer$used], template, fixed = TRUE)
  }
  while ((at <- regexpr("<[a-z]>", template)) > 0) {
    text <- fuzz_slot(substr(template, at, at + 2), writer, variables, depth)
    template <- paste0(substr(template, 1, at - 1), text, substring(template, at + 3))
  }
  fields <- strsplit(template, " ?@ ?")[[1]]
  if (length(fields) > 1) writer$definitions <- c(writer$definitions, fields[1])
  c(if (length(fields) == 3) fields[2] else "", fields[length(fields)])
}

# Where the code's `n` comes from: the `value` that it must have, and whether it is `refused`. `offered` is the model's.
fuzz_n <- function(offered, formula, has_model) {
  sources <- c("workspace", "closure", "local", if (!formula) "default")
  if (has_model) sources <- c(sources, "nowhere", "function", if (!formula) c("argument", "argument"))
  source <- if (with_chance(0.5)) "unused" else sample(sources, 1)
  given <- c(offered, 1)[1]
  own <- one_of(given, 9)
  owned <- source %in% c("workspace", "closure", "default")
  masked <- formula & !is.null(offered)
  stale <- with_chance(0.4) & (source %in% c("unused", "local") | (source == "argument" & !is.null(offered)))
  list(
    source = source, own = own, value = if (owned && !masked) own else given,
    refused = all(owned, !formula, !is.null(offered), own != given),
    definition = c(workspace = paste("n <-", own), `function` = "n <- function() 0", stale = "n <- 17")[
      c(source == "workspace", source == "function", stale)
    ]
  )
}

fuzz_body <- function(writer, formula, n) {
  repeat {
    template <- fuzz_template(writer, fuzz_bodies)
    if (!formula || !grepl("@ [^@]+ @", template)) break
  }
  inner <- if (n$source == "unused") "(\\1)" else "((\\1) / n)"
  result <- sub("RESULT", inner, sample(writer$role$results, 1), fixed = TRUE)
  template <- gsub("<r>(.*?)</r>", result, template, perl = TRUE)
  body <- fuzz_fill(template, writer, c(rep(writer$role$leaves, 3), if (n$source != "unused") "n"), 2)
  if (n$source == "local") body[2] <- sprintf("{ n <- %s; %s }", n$own, body[2])
  body
}

fuzz_function <- function(writer, signature, body, n, mistake) {
  if (n$source == "argument") signature <- append(signature, "n", sample(0:length(signature), 1))
  signature <- c(
    signature, if (mistake == "unbound") "setting", if (n$source == "default") paste("n =", n$own),
    if (nzchar(body[1])) body[1]
  )
  code <- sprintf("%s(%s) %s", one_of("function", "\\"), toString(signature), body[2])
  vectorize <- all(writer$role$scalar, "called" %in% writer$kinds, body[1] != "...", with_chance(0.25))
  if (vectorize) sprintf("Vectorize(%s)", code) else code
}

# Returns the `text`, the names of the `arguments` that take the role's variables, its `n`, and whether the design
# demands a `refusal`.
fuzz_program <- function(role) {
  formula <- with_chance(0.35)
  signature <- if (formula) role$signatures[[1]] else sample(role$signatures, 1)[[1]]
  arguments <- unname(signature[order(names(signature))])
  writer <- fuzz_writer(role, arguments)
  n <- fuzz_n(role$n, formula, role$has_model)
  mistake <- if (with_chance(0.04)) sample(c(if (formula) "stray" else "unbound", role$mistakes), 1) else "none"
  body <- fuzz_body(writer, formula, n)
  if (mistake == "random") body[2] <- sprintf("{ runif(1); %s }", body[2])
  code <- if (formula) paste("~", body[2]) else fuzz_function(writer, signature, body, n, mistake)
  if (mistake == "stray") code <- role$stray
  if (n$source == "closure") code <- sprintf("(function(n) %s)(%s)", code, n$own)
  stale <- if (with_chance(0.3)) sprintf("%s <- 77", writer$names[seq_len(writer$used)])
  lines <- c(
    sample(fuzz_clutter, one_of(0, 0, 1, 2)), stale, n$definition, writer$definitions,
    if (mistake != "none") "setting <- X <- mu <- 0.5", paste("code <-", code)
  )
  list(text = lines[nzchar(lines)], arguments = arguments, n = n, refusal = n$refused || mistake != "none")
}
