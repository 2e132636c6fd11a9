#pragma once

#include <cstddef>
#include <functional>
#include <shared_mutex>
#include <string_view>
#include <vector>

#include "core/methods/method.h"

namespace silenced {

// Runs one method on many problems, each within a piece of an outer run.
class Reruns {
 public:
  // Messages call one of the problems `what`.
  Reruns(const Method& method, const RunOptions& options, MemoryBudget& budget,
         std::string_view what)
      : method_(method), options_(options), budget_(budget), what_(what) {}

  // For the pieces, the memory and the progress. It takes no edges.
  Run& outer() { return outer_; }

  // The best `count` edges, in no order. Each index gives the method another seed. Thread-safe: a
  // run that the budget cannot hold beside the others waits until it is alone.
  std::vector<Edge> Best(const Problem& problem, std::size_t count, std::size_t index,
                         const std::function<void(double)>& progress = {});
  // The same, but it passes on every edge, from any thread.
  void Every(const Problem& problem, std::size_t index,
             const std::function<void(std::span<const Edge>)>& take);

 private:
  RunOptions InnerOptions(std::size_t index) const;
  void WhenThereIsRoom(const std::function<void()>& infer);

  const Method& method_;
  const RunOptions& options_;
  MemoryBudget& budget_;
  std::string_view what_;
  BestEdges none_{0, {}};
  Run outer_{method_, options_, budget_, none_};
  std::shared_mutex company_;
};

}  // namespace silenced
