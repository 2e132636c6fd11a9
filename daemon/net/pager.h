#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "daemon/project/state.h"

namespace silenced {

// Hands out lists of edges in pages, and keeps each list while somebody is reading it.
class Pager {
 public:
  v1::EdgePage First(std::shared_ptr<const ProjectState> project, Export list);
  // Throws if the list has expired.
  v1::EdgePage Next(const std::string& project, const std::string& token);

  void DropExpired();

 private:
  using Clock = std::chrono::steady_clock;

  struct Open {
    std::shared_ptr<const ProjectState> project;
    Export list;
    Clock::time_point expiry;
  };
  struct Token {
    std::uint64_t list = 0;
    std::uint64_t offset = 0;
  };

  static v1::EdgePage Page(Open& open, Token token);

  std::map<std::uint64_t, Open> open_;
};

}  // namespace silenced
