#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "silenced/v1/silenced.pb.h"

namespace silenced {

// What one client's key may do.
struct Grant {
  enum class Role { kRead, kSend, kAdmin };

  std::string name;
  Role role = Role::kRead;
  // Empty: all.
  std::set<std::string> projects;

  bool Covers(const std::string& project) const {
    return projects.empty() || projects.contains(project);
  }
  bool Reads(const std::string& project) const { return role != Role::kSend && Covers(project); }
  // Throws kDenied unless the request is allowed.
  void Check(const v1::Request& request) const;
};

// The file of clients' keys, as it is at each look. For one thread.
class AllowList {
 public:
  // Throws for a file that is missing, unsafe or has a bad line. Later, such a file allows nobody,
  // and such a line is logged and skipped.
  explicit AllowList(std::filesystem::path file);

  // Null for a key that is not listed. `key` is as text. Valid until the next call.
  const Grant* Find(const std::string& key);

 private:
  // Returns the first fault, if any.
  std::string Read();

  std::filesystem::path file_;
  // What tells that the file has changed.
  std::string stamp_;
  std::map<std::string, Grant> grants_;
};

}  // namespace silenced
