#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "clients/cpp/client.h"
#include "clients/formats/edge_writer.h"
#include "clients/formats/experiment_writer.h"

namespace silenced {

struct StoredTable {
  std::vector<SheetRow> rows;
  std::size_t genes = 0;
};

// Writes a project's experiments, or with a `pin` those of its network, one a row.
StoredTable WriteStoredTable(Client& client, const std::string& project, const v1::Pin* pin,
                             const TextSink& sink);

}  // namespace silenced
