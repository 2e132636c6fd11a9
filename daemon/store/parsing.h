// Messages out of the database.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/error.h"
#include "daemon/store/database.h"

namespace silenced {

inline Error Damaged(const std::string& what) {
  return {ErrorCode::kInternal, "the data folder is damaged: " + what};
}

template <typename Message>
Message ParseStored(std::string_view bytes) {
  Message message;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    throw Damaged("a record cannot be parsed");
  }
  return message;
}

template <typename Message>
std::optional<Message> FindStored(const Database& database, std::string_view key,
                                  Family family = Family::kTruth) {
  std::optional<Message> message;
  database.Get(family, key, [&](std::string_view bytes) { message = ParseStored<Message>(bytes); });
  return message;
}

// All whose keys have this prefix, in order.
template <typename Message>
std::vector<Message> AllStored(const Database& database, std::string_view prefix,
                               Family family = Family::kTruth) {
  std::vector<Message> messages;
  const auto add = [&](std::string_view bytes) {
    messages.push_back(ParseStored<Message>(bytes));
    return true;
  };
  database.Scan(prefix, {}, add, family);
  return messages;
}

}  // namespace silenced
