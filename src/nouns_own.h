// The readers of the models and losses that a user writes, for the registry in nouns.cpp.
#pragma once

#include "core/families/models/density.h"
#include "core/families/models/own_mle.h"
#include "glue.h"

namespace minimaxr {

std::shared_ptr<const Model> read_listed_model(const Rcpp::List& spec);
std::shared_ptr<const DensityModel> read_density_model(const Rcpp::List& spec);
std::shared_ptr<const Model> read_sample_model(const Rcpp::List& spec);
OwnMle read_own_mle(const Rcpp::List& rule, const Problem& problem);

// `truths` are those that the loss will meet, if they are known. `resolution` is the scale on which to look
// for kinks, or 0 for no search.
std::shared_ptr<const Loss> read_own_loss(const Rcpp::List& spec, const std::optional<Space>& truths,
                                          double resolution);

}  // namespace minimaxr
