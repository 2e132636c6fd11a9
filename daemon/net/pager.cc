#include "daemon/net/pager.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "proto/wire/convert.h"

namespace silenced {
namespace {

// Small enough that packing a page keeps no other request waiting for long.
constexpr std::size_t kPageEdges = 100'000;
constexpr std::size_t kMostOpenLists = 32;
constexpr std::chrono::seconds kLifetime{60};
// After the last page, a list is kept only for a retry.
constexpr std::chrono::seconds kLifetimeWhenRead{2};

}  // namespace

v1::EdgePage Pager::First(std::shared_ptr<const ProjectState> project, Export list) {
  Open open{std::move(project), std::move(list)};
  if (open.list.count <= kPageEdges) return Page(open, {});
  if (open_.size() == kMostOpenLists) {
    open_.erase(
        std::ranges::min_element(open_, {}, [](const auto& each) { return each.second.expiry; }));
  }
  const std::uint64_t id = RandomId();
  return Page(open_[id] = std::move(open), {id, 0});
}

v1::EdgePage Pager::Next(const std::string& project, const std::string& token) {
  Token parsed;
  if (token.size() == sizeof(parsed)) std::memcpy(&parsed, token.data(), sizeof(parsed));
  const auto found = open_.find(parsed.list);
  if (found == open_.end() || found->second.project->name != project ||
      parsed.offset >= found->second.list.count) {
    throw Error(ErrorCode::kNotFound, "this list of edges has expired; ask for it again");
  }
  return Page(found->second, parsed);
}

void Pager::DropExpired() {
  std::erase_if(open_,
                [now = Clock::now()](const auto& entry) { return entry.second.expiry < now; });
}

v1::EdgePage Pager::Page(Open& open, Token token) {
  const std::size_t count = std::min(kPageEdges, open.list.count - token.offset);
  v1::EdgePage page;
  *page.mutable_position() = open.list.position;
  *page.mutable_edges() = ToWire(std::span(*open.list.edges).subspan(token.offset, count),
                                 open.project->study.panel->genes());
  if (open.list.revision) *page.mutable_revision() = *open.list.revision;
  page.set_total(open.list.count);
  page.set_sequence(open.project->cut.sequence);
  token.offset += count;
  const bool more = token.offset < open.list.count;
  if (more) page.set_next_page(&token, sizeof(token));
  open.expiry = Clock::now() + (more ? kLifetime : kLifetimeWhenRead);
  return page;
}

}  // namespace silenced
