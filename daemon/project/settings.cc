#include "daemon/project/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "core/data/error.h"
#include "core/data/text.h"
#include "daemon/project/state.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

constexpr std::size_t kDefaultTop = 1000;
constexpr double kDefaultTolerance = 0.05;

void CheckProjectName(const std::string& name) {
  if (!IsPlainName(name)) {
    throw Error(fmt::format(
        "{} cannot name a project; use up to 64 letters, digits, '.', '_' and '-', starting with a "
        "letter or digit",
        Quoted(name)));
  }
}

}  // namespace

bool IsPlainName(const std::string& name) {
  const auto plain = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
  return !name.empty() && name.size() <= 64 && plain(name.front()) &&
         std::ranges::all_of(name,
                             [&](char c) { return plain(c) || c == '.' || c == '_' || c == '-'; });
}

v1::Settings Completed(v1::Settings settings, const Limits& limits) {
  settings.set_cofactor(TransformOf(settings).cofactor);
  if (!settings.has_top()) settings.set_top(std::min(kDefaultTop, limits.published_edges));
  if (!settings.has_tolerance()) settings.set_tolerance(kDefaultTolerance);

  if (!v1::Transform_IsValid(settings.transform())) {
    throw Error("the transform is unknown; use none, log, log-cpm or asinh");
  }
  if (!(settings.cofactor() >= 1e-100 && settings.cofactor() <= 1e100)) {
    throw Error("the cofactor must be a positive number");
  }
  if (!(settings.tolerance() >= 0 && settings.tolerance() < 1)) {
    throw Error("the tolerance must be at least 0 and below 1");
  }
  if (settings.top() == 0) throw Error("the top K must be at least 1");
  if (settings.top() > limits.published_edges) {
    throw Error(ErrorCode::kTooLarge,
                fmt::format("a project can publish at most {}; lower --top, and get deeper lists "
                            "with `silence edges`",
                            Count(limits.published_edges, "edge")));
  }
  return settings;
}

std::vector<std::string> RegulatorList(const google::protobuf::RepeatedPtrField<std::string>& names,
                                       const Limits& limits) {
  std::vector<std::string> list;
  std::unordered_set<std::string_view> seen;
  for (const std::string& name : names) {
    CheckName(name, "regulator name");
    if (seen.insert(name).second) list.push_back(name);
    if (seen.size() > limits.genes) {
      throw Error(ErrorCode::kTooLarge,
                  fmt::format("the regulator list is over the limit of {}; shorten it",
                              Count(limits.genes, "gene")));
    }
  }
  return list;
}

stored::Project NewProject(const std::string& name, const v1::CreateRequest& request,
                           const Limits& limits) {
  CheckProjectName(name);
  stored::Project project;
  project.set_name(name);
  project.set_id(RandomId());
  *project.mutable_settings() = Completed(request.settings(), limits);
  for (std::string& regulator : RegulatorList(request.regulators(), limits)) {
    project.add_regulators(std::move(regulator));
  }
  return project;
}

}  // namespace silenced
