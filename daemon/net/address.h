#pragma once

#include <filesystem>
#include <string>

#include "daemon/descriptor.h"

namespace silenced {

// The sole right to a pair of socket files. ZeroMQ's bind deletes whatever is at the path, even a
// live socket or a user's file, so this must be held first. It removes the sockets at the end.
class Address {
 public:
  explicit Address(const std::string& endpoint);
  ~Address();

  std::string requests() const { return "ipc://" + path_.string(); }
  std::string events() const { return requests() + ".events"; }

 private:
  std::filesystem::path path_;
  Descriptor lock_;
};

}  // namespace silenced
