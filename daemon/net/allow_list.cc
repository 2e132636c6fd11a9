#include "daemon/net/allow_list.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iterator>
#include <optional>
#include <sstream>
#include <utility>

#include "core/data/error.h"
#include "core/data/text.h"
#include "daemon/log.h"
#include "proto/wire/key_file.h"

namespace silenced {
namespace {

constexpr std::array<std::string_view, 3> kRoleNames = {"read", "send", "admin"};

// Whatever is not named here, such as a backup, is only for the daemon's own user.
bool RoleAllows(Grant::Role role, const v1::Request& request) {
  switch (request.body_case()) {
    case v1::Request::kHello:
    case v1::Request::kList:
    case v1::Request::kStatus:
    case v1::Request::kGenes:
    case v1::Request::kWait:
      return true;
    case v1::Request::kSubscribe:
    case v1::Request::kSnapshot:
    case v1::Request::kEdges:
    case v1::Request::kExperiments:
    case v1::Request::kExplain:
    case v1::Request::kHistory:
    case v1::Request::kDiff:
    case v1::Request::kPins:
    case v1::Request::kJobs:
      return role != Grant::Role::kSend;
    case v1::Request::kSend:
      if (role == Grant::Role::kSend) {
        return !request.send().replace() && !request.send().accept_panel();
      }
      [[fallthrough]];
    case v1::Request::kCreate:
    case v1::Request::kRemove:
    case v1::Request::kRetract:
    case v1::Request::kPurge:
    case v1::Request::kRelease:
    case v1::Request::kRelabel:
    case v1::Request::kConfigure:
    case v1::Request::kStartJob:
    case v1::Request::kCancelJob:
    case v1::Request::kPin:
    case v1::Request::kUnpin:
      return role == Grant::Role::kAdmin;
    default:
      return false;
  }
}

// Nothing for a line with no words.
std::optional<std::pair<std::string, Grant>> ParseGrant(const std::string& line) {
  std::istringstream words(line.substr(0, line.find('#')));
  std::string text;
  std::string role;
  Grant grant;
  if (!(words >> text)) return std::nullopt;
  const std::optional<std::string> key = ParseKey(text);
  if (!key) throw Error("it does not start with a public key of 64 hexadecimal digits");
  words >> role >> grant.name;
  const auto* found = std::find(kRoleNames.begin(), kRoleNames.end(), role);
  if (found == kRoleNames.end()) throw Error(Quoted(role) + " is not read, send or admin");
  grant.role = static_cast<Grant::Role>(found - kRoleNames.begin());
  // Both are required, so that a forgotten word cannot open every project.
  grant.projects = {std::istream_iterator<std::string>(words), {}};
  if (grant.projects.empty()) throw Error("it needs a name, and then its projects or *");
  if (!std::ranges::all_of(grant.name, [](char c) { return c > ' ' && c <= '~'; })) {
    throw Error("its name is not plain ASCII");
  }
  if (grant.projects.contains("*")) grant.projects.clear();
  return std::pair(KeyText(*key), grant);
}

std::string StampOf(const std::filesystem::path& file) {
  struct stat status {};
  stat(file.c_str(), &status);
  return fmt::format("{} {} {} {}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

}  // namespace

void Grant::Check(const v1::Request& request) const {
  if (request.has_backup()) {
    throw Error(ErrorCode::kDenied,
                "a backup can be asked for only through the daemon's private socket");
  }
  if (!RoleAllows(role, request)) {
    throw Error(ErrorCode::kDenied,
                fmt::format("the key {} has the role {}, which does not allow this", Quoted(name),
                            kRoleNames.at(static_cast<std::size_t>(role))));
  }
  if (!request.has_hello() && !request.has_list() && !Covers(request.project())) {
    throw Error(ErrorCode::kDenied, fmt::format("the key {} is not allowed the project {}",
                                                Quoted(name), Quoted(request.project())));
  }
}

AllowList::AllowList(std::filesystem::path file) : file_(std::move(file)) {
  if (const std::string fault = Read(); !fault.empty()) throw Error(fault);
}

const Grant* AllowList::Find(const std::string& key) {
  if (StampOf(file_) != stamp_) {
    if (const std::string fault = Read(); !fault.empty()) LogError(fault);
    LogInfo(fmt::format("{} now allows {}", file_.string(), Count(grants_.size(), "key")));
  }
  const auto found = grants_.find(key);
  return found == grants_.end() ? nullptr : &found->second;
}

std::string AllowList::Read() {
  stamp_ = StampOf(file_);
  grants_.clear();
  std::ifstream file(file_);
  struct stat status {};
  if (!file || stat(file_.c_str(), &status) != 0) {
    return fmt::format("cannot read {}: {}", file_.string(), std::strerror(errno));
  }
  if ((status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    return fmt::format("other users may change {}; close it with 'chmod go-w'", file_.string());
  }
  std::string fault;
  std::size_t number = 0;
  for (std::string line; std::getline(file, line);) {
    if (++number == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    try {
      const auto entry = ParseGrant(line);
      if (entry && !grants_.insert(*entry).second) throw Error("its key is listed already");
    } catch (const Error& error) {
      if (fault.empty())
        fault = fmt::format("{}, line {}: {}", file_.string(), number, error.what());
    }
  }
  return fault;
}

}  // namespace silenced
