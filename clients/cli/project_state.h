// How a project's state is put to the user, the same in every subcommand.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "clients/cpp/client.h"

namespace silenced {

// "warming-up", "live" or "failed".
std::string_view StateName(v1::State state);
// "warm" or "cold".
std::string_view RouteName(const v1::Refresh& refresh);

// Says how many more experiments the project needs, if any.
void NoteWarmUp(const std::string& project, std::uint32_t experiments_needed);

// Throws if the project's last refresh failed.
void CheckNotFailed(const v1::Status& status);

// Tells the user what follows from an acknowledged change and, with `wait`, waits for its refresh.
void FinishChange(Client& client, const std::string& project,
                  const v1::Acknowledgement& acknowledgement, bool wait);

// Prints every project, as a table or as JSON.
void PrintProjects(Client& client, bool json);

}  // namespace silenced
