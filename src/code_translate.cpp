// Translates code that is written for one value at a time into one expression that works on a whole batch.
// This is partial evaluation: constants are worked out, and the user's own functions are inlined. A value is
// an R constant, an expression in the variables, or a short vector of those as a list. R/code-translate.R
// lists the functions that are known. Anything else ends the attempt, and the code is then called.
#include <cstdint>
#include <string_view>

#include "glue.h"

namespace {

struct TranslationSettings {
  // inlining can double an expression at every step
  int most_steps = 2000;
  int most_names = 400;
};
constexpr TranslationSettings kTranslation;

struct NotUnderstood : std::exception {};

struct Argument {
  SEXP value;
  SEXP tag = R_NilValue;
};
using Arguments = std::vector<Argument>;

Arguments arguments_in(SEXP pairs) {
  Arguments arguments;
  for (; !Rf_isNull(pairs); pairs = CDR(pairs)) arguments.push_back({CAR(pairs), TAG(pairs)});
  return arguments;
}

const Argument* tagged(const Arguments& arguments, const SEXP tag) {
  for (const Argument& argument : arguments) {
    if (argument.tag == tag) return &argument;
  }
  return nullptr;
}

bool has_tags(const Arguments& arguments) {
  return std::any_of(arguments.begin(), arguments.end(), [](const Argument& a) { return !Rf_isNull(a.tag); });
}

SEXP operand(const SEXP call, const int place) {
  if (Rf_length(call) <= place) throw NotUnderstood();
  return CAR(Rf_nthcdr(call, place));
}

bool is_expression(const SEXP value) {
  return TYPEOF(value) == SYMSXP || TYPEOF(value) == LANGSXP || TYPEOF(value) == EXPRSXP;
}

R_xlen_t width_of(const SEXP value) { return is_expression(value) ? 1 : Rf_xlength(value); }

// How often `symbol` occurs, or any symbol if that is NULL.
int count_symbols(const SEXP expr, const SEXP symbol = R_NilValue) {
  int count = Rf_isSymbol(expr) && (Rf_isNull(symbol) || expr == symbol) ? 1 : 0;
  for (SEXP rest = expr; TYPEOF(expr) == LANGSXP && !Rf_isNull(rest); rest = CDR(rest))
    count += count_symbols(CAR(rest), symbol);
  return count;
}

bool is_one_of(const SEXP name, const std::initializer_list<std::string_view> names) {
  return !Rf_isNull(name) && std::find(names.begin(), names.end(), CHAR(PRINTNAME(name))) != names.end();
}

// -1 if the character vector lacks the name.
R_xlen_t place_in(const SEXP names, const SEXP name) {
  const SEXP* const first = STRING_PTR_RO(names);
  const SEXP* const end = first + Rf_xlength(names);
  const SEXP* const found = std::find(first, end, PRINTNAME(name));
  return found == end ? -1 : found - first;
}

// "constant" if none of the values has a variable in it, and else whether each is single or some are several.
enum class ValuesShape : std::uint8_t { constant, single, several };

ValuesShape shape_of(const Arguments& values) {
  bool variable = false;
  bool several = false;
  for (const auto& [value, tag] : values) {
    variable |= is_expression(value);
    several |= TYPEOF(value) == VECSXP || width_of(value) != 1;
    for (R_xlen_t i = 0; TYPEOF(value) == VECSXP && !Rf_isObject(value) && i < Rf_xlength(value); ++i)
      variable |= is_expression(VECTOR_ELT(value, i));
  }
  return !variable ? ValuesShape::constant : several ? ValuesShape::several : ValuesShape::single;
}

// One call of a function of the user's.
struct CodeScope {
  Arguments known;  // the values of its arguments and locals, the latest first
  Arguments defaults;
  SEXP env;
  std::vector<SEXP> assigned;
};

// Functions go by their names as symbols. Whatever is made is kept from the collector until the end.
class Translator {
 public:
  Translator(const Rcpp::List& language, const bool vectors, const bool subsets, const bool wide)
      : language_(language),
        standard_(language["standard"]),
        vectors_(vectors),
        subsets_(subsets),
        wide_(wide) {}

  SEXP inlined(const SEXP fn, const Arguments& values) {
    const CodeScope scope{
        matched(fn, values), arguments_in(apply("formals", {{fn}})), apply("environment", {{fn}}), {}};
    for (const Argument& argument : scope.known) {
      if (tagged(scope.defaults, argument.tag) == nullptr) throw NotUnderstood();
    }
    return statements({{apply("body", {{fn}})}}, scope);
  }

 private:
  // Calling R ----

  SEXP keep(const SEXP value) {
    SETCDR(kept_, Rf_cons(value, CDR(kept_)));
    return value;
  }

  SEXP call_of(const SEXP head, const Arguments& arguments) {
    const SEXP call = keep(Rf_lcons(head, R_NilValue));
    SEXP last = call;
    for (const Argument& argument : arguments) {
      last = SETCDR(last, Rf_cons(argument.value, R_NilValue));
      SET_TAG(last, argument.tag);
    }
    return call;
  }
  SEXP call_of(const char* const name, const Arguments& arguments) {
    return call_of(Rf_install(name), arguments);
  }

  SEXP evaluate(const SEXP expr, const SEXP env) { return keep(Rcpp::Rcpp_fast_eval(expr, env)); }

  SEXP apply(const SEXP fn, Arguments values, const SEXP env) {
    for (Argument& argument : values) {
      if (is_expression(argument.value))
        argument.value = call_of(standard(Rf_install("quote")), {{argument.value}});
    }
    return evaluate(call_of(fn, values), env);
  }
  SEXP apply(const char* const name, const Arguments& values) {
    return apply(Rf_install(name), values, standard_);
  }

  SEXP standard(const SEXP name) { return evaluate(name, standard_); }
  SEXP number(const R_xlen_t value) { return keep(Rf_ScalarInteger(static_cast<int>(value))); }
  SEXP text(const SEXP name) { return keep(Rf_ScalarString(PRINTNAME(name))); }

  SEXP entry(const char* const name) const { return language_[name]; }
  SEXP ask(const char* const question, const Arguments& values) {
    return apply(entry(question), values, standard_);
  }
  bool is_in(const char* const group, const SEXP name) const { return place_in(entry(group), name) >= 0; }

  Arguments matched(const SEXP fn, const Arguments& values) {
    return arguments_in(CDR(apply("match.call", {{fn}, {call_of("f", values)}})));
  }

  SEXP element(const SEXP value, const R_xlen_t i) {
    return is_expression(value) ? value
                                : apply("[[", {{value}, {number(std::min(i + 1, Rf_xlength(value)))}});
  }

  // Names ----

  SEXP look_up(const SEXP name, const CodeScope& scope) {
    if (const Argument* const known = tagged(scope.known, name)) return known->value;
    if (const Argument* const given = tagged(scope.defaults, name)) {
      // A default is worked out when it is first used, which matters only if it reads a local.
      for (const SEXP local : scope.assigned) {
        if (count_symbols(given->value, local) > 0) throw NotUnderstood();
      }
      take_step();
      return value_of(given->value, scope);
    }
    if (name == R_MissingArg || std::string_view(CHAR(PRINTNAME(name))).substr(0, 2) == "..")
      throw NotUnderstood();
    const SEXP value = evaluate(name, scope.env);
    if (is_expression(value)) throw NotUnderstood();
    return value;
  }

  // As R does, this passes over a variable that has the function's name.
  SEXP called_function(const SEXP head, const CodeScope& scope) {
    if (!Rf_isSymbol(head)) return value_of(head, scope);
    if (tagged(scope.known, head) != nullptr || tagged(scope.defaults, head) != nullptr) {
      if (const SEXP local = look_up(head, scope); Rf_isFunction(local)) return local;
    }
    return keep(Rcpp::unwindProtect([&] { return Rf_findFun(head, scope.env); }));
  }

  // NULL for a function that is not known. Most are called by their own names.
  SEXP known_name(const SEXP fn, const SEXP head) {
    if (Rf_isSymbol(head) && is_in("known", head) && fn == standard(head)) return head;
    const SEXP name = ask("known_name", {{fn}});
    return Rf_isNull(name) ? name : Rf_installChar(STRING_ELT(name, 0));
  }

  // Syntax ----

  void take_step() {
    if (++steps_ > kTranslation.most_steps) throw NotUnderstood();
  }

  // Statements are followed to the function's value. They are `pending` with the next one last.
  SEXP statements(Arguments pending, CodeScope scope) {
    while (!pending.empty()) {
      const SEXP step = pending.back().value;
      pending.pop_back();
      const SEXP head = TYPEOF(step) == LANGSXP && Rf_isSymbol(CAR(step)) ? CAR(step) : R_NilValue;
      const SEXP name = is_one_of(head, {"{", "if", "<-", "=", "return"})
                            ? known_name(called_function(head, scope), head)
                            : R_NilValue;
      if (is_one_of(name, {"{"})) {
        const Arguments block = arguments_in(CDR(step));
        pending.insert(pending.end(), block.rbegin(), block.rend());
      } else if (is_one_of(name, {"<-", "="})) {
        const SEXP target = operand(step, 1);
        if (!Rf_isSymbol(target)) break;
        const SEXP value = value_of(operand(step, 2), scope);
        if (pending.empty()) return value;
        scope.known.insert(scope.known.begin(), {value, target});
        scope.assigned.push_back(target);
      } else if (is_one_of(name, {"if"})) {
        return choice(step, scope, &pending);
      } else if (is_one_of(name, {"return"})) {
        return value_of(operand(step, 1), scope);
      } else if (pending.empty()) {
        return value_of(step, scope);
      } else {
        break;
      }
    }
    throw NotUnderstood();
  }

  // An `if`. Where it is a statement, each branch takes the `pending` ones along.
  SEXP choice(const SEXP expr, const CodeScope& scope, const Arguments* const pending = nullptr) {
    const auto branch = [&](const int place) {
      if (pending == nullptr) return value_of(operand(expr, place), scope);
      take_step();
      Arguments steps = *pending;
      if (place < Rf_length(expr)) steps.push_back({operand(expr, place)});
      return statements(steps, scope);
    };
    const SEXP test = value_of(operand(expr, 1), scope);
    if (!is_expression(test)) return branch(Rf_asInteger(apply("if", {{test}, {number(2)}, {number(3)}})));
    const SEXP yes = branch(2);
    const SEXP no = branch(3);
    const SEXP choose = Rf_install("choose_each");
    const R_xlen_t width = width_of(yes);
    if (vectors_ || width != width_of(no) || !is_short(width))
      return batch_call(choose, {{test}, {yes}, {no}});
    const SEXP chosen = keep(Rf_allocVector(VECSXP, width));
    for (R_xlen_t i = 0; i < width; ++i)
      SET_VECTOR_ELT(chosen, i, batch_call(choose, {{test}, {element(yes, i)}, {element(no, i)}}));
    return chosen;
  }

  SEXP value_of(const SEXP expr, const CodeScope& scope) {
    if (TYPEOF(expr) != LANGSXP) return Rf_isSymbol(expr) ? look_up(expr, scope) : expr;
    take_step();
    const SEXP fn = called_function(CAR(expr), scope);
    const SEXP name = known_name(fn, CAR(expr));
    if (is_one_of(name, {"if"})) return choice(expr, scope);
    if (is_one_of(name, {"::"})) return evaluate(expr, R_BaseEnv);
    if (is_one_of(name, {"$"})) {
      const Arguments values{{value_of(operand(expr, 1), scope)},
                             {apply("as.character", {{operand(expr, 2)}})}};
      return known_call(name, values, scope);
    }
    if (Rf_isNull(name) ? Rf_asLogical(ask("is_users_function", {{fn}})) == 0
                        : is_one_of(name, {"<-", "=", "return"}))
      throw NotUnderstood();
    Arguments values = arguments_in(CDR(expr));
    for (Argument& argument : values) argument.value = value_of(argument.value, scope);
    return Rf_isNull(name) ? inlined(fn, values) : known_call(name, values, scope);
  }

  // Known functions ----

  SEXP known_call(const SEXP name, const Arguments& values, const CodeScope& scope) {
    const ValuesShape shape = shape_of(values);
    if (shape == ValuesShape::constant) return apply(standard(name), values, scope.env);
    if (is_in("generic", name) && Rf_asLogical(ask("is_overridden", {{text(name)}, {scope.env}})) != 0)
      throw NotUnderstood();
    const bool several = shape == ValuesShape::several || (is_one_of(name, {"c"}) && values.size() > 1);
    if (!several || vectors_) return variable_call(name, values);
    const SEXP found = short_vector_call(name, values, scope);
    return TYPEOF(found) == VECSXP && Rf_xlength(found) == 1 ? VECTOR_ELT(found, 0) : found;
  }

  SEXP variable_call(const SEXP name, const Arguments& values) {
    if (values.size() == 1 && (is_in("neutral", name) || (!vectors_ && is_in("summary", name))))
      return is_one_of(name, {"length"}) ? number(1) : values[0].value;
    if (vectors_ && (is_in("vector", name) || (subsets_ && is_one_of(name, {"[", "proportions"}))))
      return vector_call(name, values);
    if (is_in("distribution", name)) return batch_call(name, distribution_arguments(name, values));
    if (is_in("elementwise", name)) return batch_call(name, values);
    const SEXP twins = entry("twins");
    const R_xlen_t twin = place_in(Rf_getAttrib(twins, R_NamesSymbol), name);
    if (twin < 0 || has_tags(values)) throw NotUnderstood();
    return batch_call(Rf_installChar(STRING_ELT(twins, twin)), values);
  }

  // Two calls have an option that is understood.
  SEXP vector_call(const SEXP name, const Arguments& values) {
    const auto has_option = [&](const SEXP option) {
      return values.size() == 2 && Rf_asLogical(apply("identical", {{values[1].value}, {keep(option)}})) != 0;
    };
    const Argument x{values[0].value};
    if (is_one_of(name, {"norm"}) && has_option(Rf_mkString("2")))
      return call_of("sqrt", {{call_of("crossprod", {x})}});
    if (is_one_of(name, {"sum"}) && subsets_ && has_option(Rf_ScalarLogical(1)) &&
        is_one_of(values[1].tag, {"na.rm"}))
      return call_of("sum", {{call_of("[", {x, {call_of("!", {{call_of("is.na", {x})}})}})}});
    if (has_tags(values)) throw NotUnderstood();
    return batch_call(name, values);
  }

  // Each by its full name. A switch takes one value for the whole batch, so it must not vary.
  Arguments distribution_arguments(const SEXP name, const Arguments& values) {
    Arguments named = matched(standard(name), values);
    for (const auto& [value, tag] : named) {
      if (is_one_of(tag, {"log", "lower.tail", "log.p"}) && is_expression(value)) throw NotUnderstood();
    }
    return named;
  }

  SEXP batch_call(const SEXP name, Arguments values) {
    for (Argument& argument : values) {
      const SEXP value = argument.value;
      if (is_expression(value)) continue;
      if (!Rf_isNumeric(value) || Rf_isObject(value) || (Rf_xlength(value) != 1 && !vectors_))
        throw NotUnderstood();
      argument.value = keep(Rf_allocVector(TYPEOF(value), Rf_xlength(value)));
      Rf_copyVector(argument.value, value);
    }
    const SEXP call = call_of(name, values);
    if (count_symbols(call) > kTranslation.most_names) throw NotUnderstood();
    return call;
  }

  // Short vectors, such as the ends of an interval or two arms' counts ----

  bool is_short(const R_xlen_t width) const {
    return width == 2 || (wide_ && width > 2 && width <= Rf_asInteger(entry("most_elements")));
  }

  SEXP short_vector_call(const SEXP name, const Arguments& values, const CodeScope& scope) {
    const bool rearranges =
        is_one_of(name, {"c"}) || (is_one_of(name, {"[", "[[", "unname", "(", "{"}) &&
                                   shape_of({values.begin() + 1, values.end()}) == ValuesShape::constant);
    if (rearranges) return apply(name, values, standard_);
    if (wide_) {
      if (const SEXP found = whole_vector_call(name, values, scope); !Rf_isNull(found)) return found;
    }
    R_xlen_t width = 0;
    for (const Argument& argument : values) width = std::max(width, width_of(argument.value));
    // `max()` and `&&` take a vector whole, and `ifelse()` has the length of its test.
    const bool elementwise =
        is_in("elementwise", name) || is_one_of(name, {"pmax", "pmin"}) ||
        (wide_ && (is_in("neutral", name) || (is_one_of(name, {"ifelse"}) && width_of(values[0].value) > 1)));
    if (!elementwise || !is_short(width)) throw NotUnderstood();
    const SEXP elements = keep(Rf_allocVector(VECSXP, width));
    for (R_xlen_t i = 0; i < width; ++i) {
      Arguments each = values;
      for (auto& [value, tag] : each) {
        if (width_of(value) != 1 && width_of(value) != width) throw NotUnderstood();
        value = element(value, i);
      }
      SET_VECTOR_ELT(elements, i, known_call(name, each, scope));
    }
    return elements;
  }

  // NULL unless the function takes a vector whole.
  SEXP whole_vector_call(const SEXP name, const Arguments& values, const CodeScope& scope) {
    const bool joins = is_one_of(name, {"sum", "prod", "max", "min", "any", "all"});
    if (!joins && !is_one_of(name, {"mean", "length", "rev", "diff", "which.max", "which.min"}))
      return R_NilValue;
    const SEXP x = apply("c", values);
    const R_xlen_t size = Rf_xlength(x);
    if (has_tags(values) || (values.size() > 1 && !joins) || TYPEOF(x) != VECSXP) throw NotUnderstood();
    const auto join = [&](const char* const operation, const SEXP a, const SEXP b) {
      return known_call(Rf_install(operation), {{a}, {b}}, scope);
    };
    const auto fold = [&](const char* const operation, SEXP total = R_NilValue) {
      for (R_xlen_t i = 0; i < size; ++i)
        total = i == 0 && Rf_isNull(total) ? VECTOR_ELT(x, 0) : join(operation, total, VECTOR_ELT(x, i));
      return total;
    };
    if (is_one_of(name, {"sum"})) return fold("+");
    if (is_one_of(name, {"prod"})) return fold("*");
    if (is_one_of(name, {"max", "min"})) return fold(CHAR(PRINTNAME(name)));
    if (is_one_of(name, {"any"})) return fold("|", keep(Rf_ScalarLogical(0)));
    if (is_one_of(name, {"all"})) return fold("&", keep(Rf_ScalarLogical(1)));
    if (is_one_of(name, {"mean"})) return join("/", fold("+"), number(size));
    if (is_one_of(name, {"length"})) return number(size);
    if (is_one_of(name, {"rev"})) return apply("rev", {{x}});
    if (is_one_of(name, {"diff"})) {
      const SEXP steps = apply("[", {{x}, {number(-1)}});
      for (R_xlen_t i = 1; i < size; ++i)
        SET_VECTOR_ELT(steps, i - 1, join("-", VECTOR_ELT(x, i), VECTOR_ELT(x, i - 1)));
      return steps;
    }
    if (size != 2) throw NotUnderstood();
    const SEXP second = join(is_one_of(name, {"which.max"}) ? ">" : "<", VECTOR_ELT(x, 1), VECTOR_ELT(x, 0));
    return join("+", keep(Rf_ScalarReal(1)), second);
  }

  const Rcpp::List& language_;
  SEXP standard_;  // an environment that sees base and stats
  bool vectors_;
  bool subsets_;
  bool wide_;
  int steps_ = 0;
  Rcpp::RObject kept_{Rf_cons(R_NilValue, R_NilValue)};
};

}  // namespace

// See translate().
// [[Rcpp::export(rng = false)]]
SEXP core_translate(const SEXP fn, const Rcpp::List& values, const bool vectors, const bool subsets,
                    const Rcpp::List& language) {
  Arguments arguments;
  bool wide = false;
  for (const SEXP value : values) {
    arguments.push_back({value});
    wide |= TYPEOF(value) == VECSXP;
  }
  try {
    return Translator(language, vectors, subsets, wide).inlined(fn, arguments);
  } catch (const NotUnderstood&) {
    return R_NilValue;
  }
}
