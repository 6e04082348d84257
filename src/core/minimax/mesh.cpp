#include "core/minimax/mesh.h"

#include <set>

#include "core/numerics/kronrod.h"

namespace minimaxr {
namespace {

struct MeshSettings {
  double tolerance = 1e-10;        // for the bound on a panel's error, which is loose
  double tail_growth = 4;          // of one panel over the last, along an endless tail
  double narrowest = 1e-12;        // a share of x, below which the nodes' own rounding shows
  double least_width = 1e-200;     // ends the bisection towards a pole at 0
  std::size_t most_panels = 3000;  // every atom holds a mass for each node
};
constexpr MeshSettings kMesh;

class Mesher {
 public:
  Mesher(const ContinuousModel& model, const std::vector<double>& thetas, const double heaviest,
         const Progress& progress)
      : progress_(progress), model_(model), thetas_(thetas), heaviest_(heaviest) {}

  Mesh run() {
    std::vector<double> edges = first_edges();
    for (const double side : {-1.0, 1.0}) follow_tail(edges, side);
    for (std::size_t i = 1; i < edges.size(); ++i) {
      const PanelSums sums = integrate_panel({edges[i - 1], edges[i]});
      variance_ += sums.variance.value;
      first_sums_.push_back(sums);
    }
    for (std::size_t i = 1; i < edges.size(); ++i) subdivide({edges[i - 1], edges[i]}, first_sums_[i - 1]);
    return std::move(mesh_);
  }

 private:
  struct PanelSums {
    Approximation mass;  // the largest value and the largest error among the thetas
    // Of theta under equal weights, times the marginal density. It peaks where a Bayes rule changes fast.
    Approximation variance;
  };

  // The breaks, and enough landmarks that each stretch between two of one theta's holds an edge.
  std::vector<double> first_edges() const {
    std::set<double> edges;
    const bool moving = model_.breaks_move();
    for (const double theta : thetas_) {
      if (!moving && theta != thetas_[thetas_.size() / 2]) continue;
      for (const double x : model_.breaks(theta)) edges.insert(x);
    }
    const Interval support = model_.statistic_range();
    for (const double end : {support.lower, support.upper}) {
      if (std::isfinite(end)) edges.insert(end);
    }
    for (const double theta : thetas_) {
      const std::vector<Point> landmarks = model_.landmarks(theta);
      for (std::size_t i = 2; i < landmarks.size(); ++i) {
        const auto next = edges.upper_bound(landmarks[i - 2].value());
        if (next == edges.end() || *next >= landmarks[i].value()) edges.insert(landmarks[i - 1].value());
      }
    }
    return {edges.begin(), edges.end()};
  }

  void follow_tail(std::vector<double>& edges, const double side) const {
    if (std::isfinite(model_.statistic_range().clamp(side * kInf))) return;
    double step = std::max(edges.back() - edges.front(), model_.resolution());
    for (double mass = 1; mass > kMesh.tolerance / 10 && step < 1e300; step *= kMesh.tail_growth) {
      const double last = side < 0 ? edges.front() : edges.back();
      const double next = last + side * step;
      edges.insert(side < 0 ? edges.begin() : edges.end(), next);
      mass = integrate_panel({std::min(last, next), std::max(last, next)}).mass.value;
    }
  }

  Block nodes_of(const Interval& panel) const {
    return each(rule_.node, [&](const double u) { return panel.lower + u * panel.width(); });
  }

  PanelSums integrate_panel(const Interval& panel) const {
    progress_(kNaN);
    const Block x = nodes_of(panel);
    PanelSums sums;
    Block total{};
    Block mean{};
    Block squares{};
    for (const double theta : thetas_) {
      const std::vector<double> logs = model_.log_densities({x.begin(), x.end()}, theta);
      const Block density = exponentials(tabulate([&](const std::size_t i) { return logs[i]; }));
      const Approximation mass = rule_.integral(density, panel.width());
      sums.mass = {std::max(sums.mass.value, mass.value), std::max(sums.mass.error, mass.error)};
      // Welford's update, as one theta may outweigh the others by far more than rounding.
      for (std::size_t i = 0; i < kBlock; ++i) {
        if (density[i] == 0) continue;
        const double share = density[i] / (total[i] + density[i]);
        squares[i] += total[i] * share * square(theta - mean[i]);
        mean[i] += share * (theta - mean[i]);
        total[i] += density[i];
      }
    }
    sums.variance = rule_.integral(squares, panel.width());
    return sums;
  }

  void subdivide(const Interval& panel, const PanelSums& sums) {
    if (sums.mass.value == 0 && sums.mass.error == 0) return;
    variance_ = std::max(variance_, sums.variance.value);
    const bool resolved = sums.mass.error <= kMesh.tolerance && sums.mass.value <= heaviest_ &&
                          sums.variance.error <= kMesh.tolerance * variance_;
    if (!resolved && panel.width() > std::max(kMesh.narrowest * panel.magnitude(), kMesh.least_width)) {
      for (const Interval& half :
           {Interval{panel.lower, panel.middle()}, Interval{panel.middle(), panel.upper}})
        subdivide(half, integrate_panel(half));
      return;
    }
    if (mesh_.x.size() >= kMesh.most_panels * kBlock) {
      throw Failure("`density` has too much detail to solve for, near x = " + shown(panel.middle()) + ".",
                    "Narrow `space`, or test a rule of your own with `minimax_bounds()`.");
    }
    if (mesh_.edges.empty() || mesh_.edges.back() < panel.lower) mesh_.edges.push_back(panel.lower);
    mesh_.edges.push_back(panel.upper);
    const Block x = nodes_of(panel);
    mesh_.x.insert(mesh_.x.end(), x.begin(), x.end());
    for (const double weight : rule_.weight) mesh_.width.push_back(weight * panel.width());
  }

  const Progress& progress_;
  const ContinuousModel& model_;
  const std::vector<double>& thetas_;
  double heaviest_;
  const KronrodRule& rule_ = kronrod_rule();
  std::vector<PanelSums> first_sums_;  // of the first panels
  double variance_ = 0;                // over all panels, as far as is known
  Mesh mesh_;
};

}  // namespace

Mesh make_mesh(const ContinuousModel& model, const std::vector<double>& thetas, const double heaviest,
               const Progress& progress) {
  return Mesher(model, thetas, heaviest, progress).run();
}

}  // namespace minimaxr
