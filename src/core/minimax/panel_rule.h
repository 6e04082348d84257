// A rule on continuous data that is straight on each of many short panels, with its risk and its regret.
#pragma once

#include "core/minimax/line_data.h"

namespace minimaxr {

struct PanelRule {
  std::vector<double> edges;                // ascending. Beyond them the rule is level.
  std::vector<std::array<double, 2>> ends;  // the estimates at the ends of each panel

  std::size_t size() const { return ends.size(); }
  Interval panel(const std::size_t k) const { return {edges[k], edges[k + 1]}; }
  double climb(const std::size_t k) const { return std::abs(ends[k][1] - ends[k][0]); }
  double within(const std::size_t k, const double share) const {
    return ends[k][0] + share * (ends[k][1] - ends[k][0]);
  }
  double at(double x) const;
  std::vector<Segment> segments() const;
};

// The risk by Gauss's three-point rule on each panel, cut at the density's breaks and the loss's kinks. That
// is an eighth of the work of the general kernel. The arguments must outlive it.
class PanelRisk {
 public:
  PanelRisk(const Problem& problem, const LineData& data, const PanelRule& rule);

  double operator()(double theta) const;

 private:
  struct Nodes {
    std::vector<double> x;
    std::vector<double> weight;
    std::vector<double> estimate;

    // Leaves a block of room after the last weight and estimate.
    void pad();
    // The sum over the nodes from `first` on that have a `density`.
    double risk(const Loss& loss, double truth, std::size_t first, const std::vector<double>& density) const;
  };
  // Adds those of a part of a panel.
  void add_nodes(std::size_t k, const Interval& shares, Nodes& nodes) const;

  const Problem& problem_;
  const LineData& data_;
  const PanelRule& rule_;
  Nodes whole_;
};

// The rule's Bayes risk under a discrete prior, less the least of any rule, on each panel. It is a tiny
// correction, and its integrand has a ripple for each atom, so it is sampled: at about `samples` points,
// spread in proportion to the panels' `masses`.
struct Regret {
  std::vector<double> panels;
  Approximation total;
};
Regret find_regret(const Game& game, const LineData& data, const PanelRule& rule, const PriorBounds& prior,
                   const std::vector<double>& masses, double samples);

}  // namespace minimaxr
