// Silencing as the paper states it: of a given G, with no regularisation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/matrix/tiled_matrix.h"
#include "core/methods/method.h"

namespace silenced {

// A value for each gene and regulator, such as the paper's G or S: row i, column j is the response
// of gene i to regulator j. It stands for the square matrix whose other columns are the identity's.
class PairMatrix {
 public:
  // Zeros. `genes` are panel indices, the regulators first. Reserves its memory from the run.
  PairMatrix(std::vector<std::uint32_t> genes, std::size_t regulators, Run& run);

  const std::vector<std::uint32_t>& genes() const { return genes_; }
  std::size_t rows() const { return genes_.size(); }
  std::size_t regulators() const { return regulators_; }

  // Row-major, so the square among the regulators comes first.
  std::span<double> cells() { return {values_.data(), values_.size()}; }
  std::span<double> Row(std::size_t i) { return {values_.data() + i * regulators_, regulators_}; }
  std::span<const double> Row(std::size_t i) const {
    return {values_.data() + i * regulators_, regulators_};
  }

  // Offers each cell that is not zero as an edge: its weight, and in size its score.
  void Offer(Run& run) const;

 private:
  std::vector<std::uint32_t> genes_;
  std::size_t regulators_;
  Buffer values_;
};

enum class SilencingForm {
  kExact,      // the solution of the paper's S6
  kPublished,  // its approximation S11
};

// Turns G into S, whose diagonal is zero. Only the regulators' square is inverted. Throws if that
// is singular, and leaves a note if it nearly is. Advances the run by `share`.
void Silence(PairMatrix& matrix, SilencingForm form, Run& run, double share);

// Throws the refusal of a singular G, with the remedies. `cause` completes "G is singular".
[[noreturn]] void RefuseSingular(std::string_view cause);

}  // namespace silenced
