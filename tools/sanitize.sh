#!/usr/bin/env bash
# Builds the package with clang's address and undefined-behaviour sanitizers, and runs the tests on that build.
# Fails on any compiler warning, failed test, sanitizer report or leak from the package's own code.
# Usage: tools/sanitize.sh [FILTER]. Needs clang and its runtime (libclang-rt-dev), on Linux.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$PWD/.lib/sanitize
mkdir -p "$work/minimaxr-source" "$work/lib"
rm -f "$work"/report.*

# A copy, so that these objects never mix with those of an ordinary build.
cp -a --update DESCRIPTION NAMESPACE R inst "$work/minimaxr-source"
find src -type f ! -name '*.o' ! -name '*.so' -exec cp -a --update --parents -t "$work/minimaxr-source" {} +
headers=$(Rscript -e 'cat(paste0("-isystem", system.file("include", package = "Rcpp")),
  paste0("-isystem", system.file("include", package = "RcppEigen")))')
cat >"$work/Makevars" <<MAKE
CXX17 = clang++ -fsanitize=address,undefined,float-cast-overflow -shared-libsan
CXX17FLAGS = -O1 -gline-tables-only -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS -Wall -Wextra -pedantic -Werror $headers
MAKE
R_MAKEVARS_USER=$work/Makevars R CMD INSTALL --no-test-load --no-byte-compile -l "$work/lib" "$work/minimaxr-source"

# R itself is not instrumented, so the runtime is loaded first, and with it the C++ library whose throws it must see.
# Parallel workers load this build too, so they inherit both.
cat >"$work/run.R" <<'SCRIPT'
# Compiling the tests to byte code would take most of the time.
invisible(compiler::enableJIT(0))
filter <- commandArgs(TRUE)[1]
testthat::test_dir("tests/testthat", if (is.na(filter)) "^(explore|template|tutorial)" else filter, "summary",
  invert = is.na(filter), package = "minimaxr", load_package = "installed"
)
SCRIPT
status=0
NOT_CRAN=true R_LIBS=$work/lib${R_LIBS:+:$R_LIBS} ASAN_OPTIONS=log_path=$work/report:exitcode=0:malloc_context_size=8 \
  UBSAN_OPTIONS=print_stacktrace=1 \
  R CMD env LD_PRELOAD="$(clang++ -print-file-name="libclang_rt.asan-$(uname -m).so") libstdc++.so.6" \
  "$(R RHOME)/bin/exec/R" --no-echo --no-restore --file="$work/run.R" --args "$@" || status=$?

# R and other packages leave leaks of their own at exit.
if grep -sE 'AddressSanitizer: [a-zA-Z]|runtime error|minimaxr' "$work"/report.*; then
  echo "The sanitizers found faults: see $work/report.*" >&2
  exit 1
fi
exit "$status"
