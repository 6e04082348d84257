// Entry points that look at users' code. Every call of a verb does, and R walks a syntax tree slowly.
#include "core/problem/branches.h"
#include "glue.h"

using namespace minimaxr;

namespace {

// In bytes. R refuses to look up a longer one.
constexpr std::size_t kLongestName = 10000;

struct Leaves {
  std::vector<SEXP> names;  // as R's shared strings
  std::vector<double> numbers;
  std::vector<SEXP> set_above;
  bool has_text = false;

  void collect(const SEXP code) {
    switch (TYPEOF(code)) {
      case LANGSXP:
        if (CAR(code) == Rf_install("<<-")) {
          SEXP target = CADR(code);
          while (TYPEOF(target) == LANGSXP) target = CADR(target);
          if (Rf_isSymbol(target)) set_above.push_back(PRINTNAME(target));
        }
        [[fallthrough]];
      case LISTSXP:
        for (SEXP rest = code; !Rf_isNull(rest); rest = CDR(rest)) collect(CAR(rest));
        break;
      case SYMSXP:
        if (code != R_MissingArg) names.push_back(PRINTNAME(code));
        break;
      case STRSXP:
        has_text = true;
        if (Rf_xlength(code) == 1) names.push_back(STRING_ELT(code, 0));
        break;
      case INTSXP:
      case REALSXP:
        has_text |= Rf_isFactor(code) != 0;
        if (!Rf_isObject(code)) append(numbers, Rcpp::as<std::vector<double>>(code));
        break;
      case VECSXP:
        has_text = true;
        break;
      default:
        break;
    }
  }
};

}  // namespace

// The `names` and `numbers` in an expression and in any `defaults`, also those of inner functions. Text
// counts as a name, since it can be one, as in `sapply(x, "f")`. `set_above` are the targets of `<<-`.
// `has_text` also allows for a list that was put into the code as a value.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_leaves(const SEXP code, const SEXP defaults) {
  Leaves leaves;
  leaves.collect(defaults);
  leaves.collect(code);
  return Rcpp::List::create(
      Rcpp::Named("names") = Rcpp::CharacterVector(leaves.names.begin(), leaves.names.end()),
      Rcpp::Named("numbers") = leaves.numbers, Rcpp::Named("has_text") = leaves.has_text,
      Rcpp::Named("set_above") = Rcpp::CharacterVector(leaves.set_above.begin(), leaves.set_above.end()));
}

// `env` and those that enclose it, up to the global environment or a package.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_workspace(Rcpp::Environment env) {
  std::vector<SEXP> frames;
  for (; env != R_EmptyEnv && env != R_BaseEnv && R_IsNamespaceEnv(env) == 0; env = env.parent()) {
    frames.push_back(env);
    if (env == R_GlobalEnv) break;
  }
  return {frames.begin(), frames.end()};
}

// The values that the `names` have in each of the `frames`, as one named list.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_frame_values(const std::vector<std::string>& names, const Rcpp::List& frames) {
  Rcpp::List values;
  for (const Rcpp::Environment frame : frames) {
    for (auto name = names.begin(); name != names.end(); ++name) {
      if (name->empty() || name->size() > kLongestName || *name == "..." ||
          std::find(names.begin(), name, *name) != name)
        continue;
      if (frame.exists(*name))
        values.push_back(Rcpp::RObject(Rcpp::Rcpp_fast_eval(Rf_install(name->c_str()), frame)), *name);
    }
  }
  return values;
}

// Those of the `names` that are one of the `generics`, a dot and a class.
// [[Rcpp::export(rng = false)]]
std::vector<std::string> core_method_names(const std::vector<std::string>& generics,
                                           std::vector<std::string> names) {
  const auto is_no_method = [&](const std::string& name) {
    return std::none_of(generics.begin(), generics.end(), [&](const std::string& generic) {
      return name.compare(0, generic.size(), generic) == 0 && name[generic.size()] == '.';
    });
  };
  names.erase(std::remove_if(names.begin(), names.end(), is_no_method), names.end());
  return names;
}

// Empty unless the core knows every function in the formula.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_formula_values(const SEXP expr, const std::vector<double>& x,
                                        const std::vector<double>& theta) {
  std::optional<Formula> formula = read_formula(expr);
  return formula ? formula->values(x, theta) : std::vector<double>();
}

// [[Rcpp::export(rng = false)]]
std::vector<double> core_narrow_branches(const SEXP expr, const Rcpp::List& model) {
  std::optional<Formula> formula = read_formula(expr);
  return formula ? narrow_branches(*formula, *read_model(model)) : std::vector<double>();
}
