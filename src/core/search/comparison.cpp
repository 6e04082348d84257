#include "core/search/comparison.h"

#include <map>

#include "core/numerics/solve.h"
#include "core/search/sites.h"

namespace minimaxr {
namespace {

struct ComparisonSettings {
  std::array<double, 2> beside_cusp{0.1, 0.01};  // extra sites, as shares of the way to the next cusp
  // a hidden lead is sought only if it could exceed this multiple of the errors
  double error_margin = 4;
  double inset = 1e-12;          // the share of a step inside which an infinite risk is tested
  double root_tolerance = 1e-3;  // of a crossing, as a share of that inset
};
constexpr ComparisonSettings kComparison;

using Risks = std::vector<Approximation>;  // one for each rule
using Leaders = std::vector<std::size_t>;

// Those of the candidates that no rule is surely below.
Leaders leaders(const Risks& risks, const Leaders& candidates) {
  Leaders kept;
  for (const std::size_t rule : candidates) {
    if (std::none_of(risks.begin(), risks.end(),
                     [&](const Approximation& other) { return other.below(risks[rule]); }))
      kept.push_back(rule);
  }
  return kept;
}

// A risk leaves a cusp so steeply that it can cross another twice close by, so the grid closes in on each.
std::vector<double> beside_cusps(const Problem& problem, std::vector<double> grid,
                                 const std::vector<Break>& breaks) {
  const std::vector<Kink>& kinks = problem.loss->traits().kinks;
  if (std::all_of(kinks.begin(), kinks.end(),
                  [](const Kink& kink) { return kink.cut_at({}).kind == Cut::Kind::plain; }))
    return grid;
  std::vector<double> places{grid.front(), grid.back()};
  for (const Break& cusp : breaks) places.push_back(cusp.theta);
  sort_unique(places);
  for (std::size_t i = 1; i < places.size(); ++i) {
    const double gap = std::min(places[i] - places[i - 1], problem.model->resolution_at(places[i - 1]));
    for (const double share : kComparison.beside_cusp)
      append(grid, {places[i - 1] + share * gap, places[i] - share * gap});
  }
  sort_unique(grid);
  return grid;
}

class Comparer {
 public:
  Comparer(const Problem& problem, std::vector<RiskFunction>& risks)
      : problem_(problem), risks_(risks), everyone_(risks.size()) {
    for (std::size_t i = 0; i < risks.size(); ++i) everyone_[i] = i;
  }

  Comparison run() {
    RiskFeatures features;
    for (RiskFunction& risk : risks_) features.merge(risk.features(kInf));
    const Grid grid = search_grid(problem_, features);
    Comparison result;
    if (!problem_.space.points.empty()) {
      for (const double theta : grid.theta)
        result.stretches.push_back({{theta, theta}, leaders(visit(theta, theta), everyone_)});
    } else {
      std::vector<Break> breaks;
      bool complete = true;
      for (RiskFunction& risk : risks_) complete = complete && risk.find_breaks(grid.inner, breaks);
      if (!complete) breaks.clear();
      explore(make_sites(beside_cusps(problem_, grid.theta, breaks), breaks));
      result.stretches = lower_envelope();
      result.searched = features.searched || !complete;
    }
    result.beats.assign(risks_.size(), std::vector<bool>(risks_.size()));
    for (const auto& [theta, seen] : seen_) {
      for (const std::size_t a : everyone_) {
        for (const std::size_t b : everyone_) {
          if (seen.risks[a].below(seen.risks[b])) result.beats[a][b] = true;
        }
      }
    }
    return result;
  }

 private:
  struct Seen {
    double place;
    Risks risks;
  };
  using Cursor = std::map<double, Seen>::const_iterator;

  const Risks& visit(const double theta, const double place) {
    Seen seen{place, {}};
    for (RiskFunction& risk : risks_) seen.risks.push_back(risk(theta));
    return seen_.emplace(theta, std::move(seen)).first->second.risks;
  }

  double lead(const std::size_t a, const std::size_t b, const double theta) {
    return difference(risks_[a](theta).value, risks_[b](theta).value);
  }

  // Visits the sites, and then the places between them where two risks come close enough to cross twice.
  void explore(const std::vector<Site>& sites) {
    std::vector<const Risks*> at;
    for (RiskFunction& risk : risks_) risk.prefetch(thetas_of(sites));
    for (const Site& site : sites) {
      problem_.progress(static_cast<double>(at.size()) / static_cast<double>(sites.size()));
      at.push_back(&visit(site.theta, site.place));
    }
    std::vector<double> gaps(sites.size());
    for (const std::size_t a : everyone_) {
      for (const std::size_t b : everyone_) {
        if (a == b) continue;
        for (std::size_t i = 0; i < sites.size(); ++i) {
          const Risks& risks = *at[i];
          gaps[i] = difference(risks[a].value, risks[b].value) -
                    kComparison.error_margin * (risks[a].error + risks[b].error);
        }
        for (const PeakBracket& bracket : bracket_peaks(sites, gaps)) {
          const auto shows = [&](const auto& entry) {
            return entry.second.risks[b].below(entry.second.risks[a]);
          };
          if (bracket.ceiling <= 0 ||
              std::any_of(seen_.find(bracket.range.lower), seen_.upper_bound(bracket.range.upper), shows))
            continue;
          const double top =
              find_minimum([&](const double theta) { return -lead(a, b, theta); }, bracket.range).x;
          visit(top, top);
        }
      }
    }
  }

  // A stretch lasts while some rule has led at every theta of it.
  std::vector<Comparison::Stretch> lower_envelope() {
    std::vector<Comparison::Stretch> stretches;
    auto start = seen_.cbegin();
    double from = problem_.space.range.lower;
    Leaders ahead = leaders(start->second.risks, everyone_);
    for (auto next = std::next(start); next != seen_.cend(); ++next) {
      if (Leaders still = leaders(next->second.risks, ahead); !still.empty()) {
        ahead = std::move(still);
        continue;
      }
      const Leaders after = leaders(next->second.risks, everyone_);
      const double crossing = find_crossing(ahead.front(), after.front(), start, next);
      const auto previous = std::prev(next);
      if (previous->first < crossing && crossing < next->first &&
          next->second.place != previous->second.place) {
        // A third rule may be lower still where the two meet.
        const Risks& there = visit(crossing, crossing);
        if (leaders(there, {ahead.front(), after.front()}).empty()) {
          next = previous;
          continue;
        }
      }
      stretches.push_back({{from, std::max(from, crossing)}, ahead});
      from = std::max(from, crossing);
      ahead = after;
      start = next;
    }
    stretches.push_back({{from, problem_.space.range.upper}, ahead});
    return stretches;
  }

  double find_crossing(const std::size_t old, const std::size_t successor, const Cursor start,
                       const Cursor next) {
    const auto gap = [&](const Cursor at) {
      return difference(at->second.risks[old].value, at->second.risks[successor].value);
    };
    auto before = std::prev(next);
    if (before->second.place == next->second.place) return next->second.place;
    while (before != start && gap(before) > 0) --before;
    if (gap(before) >= 0) return before->second.place;
    const auto after = std::next(before);
    // An infinite risk at one end is usually infinite right up to the other.
    const double inset = kComparison.inset * (after->first - before->first);
    const Function f = [&](const double theta) { return lead(old, successor, theta); };
    if (gap(after) == kInf && f(before->first + inset) == kInf) return before->second.place;
    if (gap(before) == -kInf && f(after->first - inset) == -kInf) return after->second.place;
    return find_root(f, {before->first, gap(before)}, {after->first, gap(after)},
                     kComparison.root_tolerance * inset);
  }

  const Problem& problem_;
  std::vector<RiskFunction>& risks_;
  Leaders everyone_;
  std::map<double, Seen> seen_;
};

}  // namespace

Comparison compare(const Problem& problem, std::vector<RiskFunction>& risks) {
  return Comparer(problem, risks).run();
}

}  // namespace minimaxr
