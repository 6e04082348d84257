// The Bayes rule of a mixture of hats, node by node. A hat rounds off each kink of the loss, so the posterior
// risk has a continuous slope.
//
// It can still be straight, across a stretch without mass, and there the prior does not settle the estimate.
// So a small multiple of the squared distance from a *centre* is added, as in the proximal method of
// multipliers (Rockafellar 1976). Moving the centre to the estimate takes that term away again.
#pragma once

#include "core/minimax/hats.h"

namespace minimaxr {

class HatResponse {
 public:
  // The `guess` has an estimate for each node, or is empty. Estimates are found to a share `precision` of a
  // standard error.
  HatResponse(const Game& game, const SpreadPrior& prior, HatTable table, const std::vector<double>& guess,
              double precision);

  // Takes up the Bayes rule of the weights, and returns each hat's risk.
  std::vector<double> respond(const std::vector<double>& weight);
  // Moves the centres, and adds to the `risks` what that changes to first order.
  void recentre(std::vector<double>& risks);
  // As in `BestResponse::scaled_gradient()`, for each hat.
  std::vector<BandedVector> scaled_gradients() const;

  double estimate(const std::size_t node) const { return nodes_[node].estimate; }
  double marginal(const std::size_t node) const { return nodes_[node].marginal; }

 private:
  struct Node {
    NodeMasses hats;
    std::vector<Block> slopes{};  // of each hat's mean loss, at the estimate
    double estimate = 0;
    double centre = 0;
    double scale = 0;      // about a standard error of the estimate
    double firmness = 0;   // the added term's curvature, for a marginal mass of 1
    double pull = 0;       // the same, for the marginal mass when the centre was set
    double curvature = 0;  // of the posterior risk with that term
    double marginal = 0;
    bool free = false;  // the estimate is not held at an end of the actions
  };
  enum class Term { value, slope };

  void prepare(Node& node, std::optional<double> guess);
  // The joint masses of a node with the hats.
  void weigh(const NodeMasses& hats);
  Block terms(Term term, const Block& truth, double estimate) const;
  // Each hat's mean of the loss or its slope.
  void average(Term term, const NodeMasses& hats, double estimate, std::vector<Block>& out);
  void add_split_rule(const NodeMasses& hats, std::size_t i, double estimate);
  void settle(Node& node);

  const Loss& loss_;
  Interval truths_;
  Interval actions_;
  Interval inside_;
  double precision_;
  std::vector<double> floor_;

  std::vector<Interval> kinked_;  // the estimates that bring each hat near a kink, for each kink in turn
  std::vector<double> stops_;     // the estimates at which the slope jumps, at an atom
  std::vector<Node> nodes_;
  std::vector<double> weight_;  // with a block of room at the end
  std::vector<Block> joint_;
  // The points of the rules that are split at a kink.
  std::vector<double> split_truth_;
  std::vector<double> split_share_;
  std::vector<std::size_t> split_hat_;
  std::vector<double> cuts_;
};

}  // namespace minimaxr
