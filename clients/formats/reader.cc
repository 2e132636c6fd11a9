#include "clients/formats/reader.h"

#include "clients/formats/text_table.h"

namespace silenced {

std::unique_ptr<Reader> OpenTable(const std::filesystem::path& path, const ReadOptions& options) {
  return OpenTextTable(path, options);
}

}  // namespace silenced
