// The users of Eigen.
#include "core/numerics/exponential.cpp"
#include "core/vector/matrix.cpp"
