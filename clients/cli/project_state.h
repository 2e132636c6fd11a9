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
// "used", "quarantined" or "released".
std::string_view VerdictName(v1::StoredExperiment::Verdict verdict);

// Says how many more experiments the project needs, if any.
void NoteWarmUp(const std::string& project, std::uint32_t experiments_needed);

// Throws if the project's last refresh failed.
void CheckNotFailed(const v1::Status& status);

// Tells the user what follows from an acknowledged change and, with `wait`, waits for its refresh.
void FinishChange(Client& client, const std::string& project,
                  const v1::Acknowledgement& acknowledgement, bool wait);

// The same for an edit of stored experiments, after saying how many were `done`, as in "released".
void FinishEdit(Client& client, const std::string& project, std::string_view done,
                const v1::Acknowledgement& acknowledgement, bool wait);

// For ReadOptions::known_genes: the project's panel and regulators.
std::vector<std::string> KnownGenes(Client& client, const std::string& project, std::size_t most);

// Prints every project, as a table or as JSON.
void PrintProjects(Client& client, bool json);

}  // namespace silenced
