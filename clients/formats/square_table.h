// A table with the same genes in its rows and its columns.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "clients/formats/edge_writer.h"
#include "clients/formats/reader.h"

namespace silenced {

class SquareTable {
 public:
  // Rows are matched to columns by name, or by position if they have none. With no header either,
  // the genes are G1, G2 and so on. Throws unless each gene has one row and one column.
  explicit SquareTable(const std::filesystem::path& path);

  // In the order of the columns.
  const std::vector<std::string>& genes() const { return reader_->info().genes; }
  const std::vector<std::string>& notes() const { return reader_->info().notes; }

  // Fills a row-major square in the order of `genes`, and reports the share done. Only cells of the
  // diagonal may be missing. Frees the text, so it is the last call.
  void Read(std::span<double> cells, const std::function<void(double)>& progress) &&;

 private:
  void MatchRows();

  std::unique_ptr<Reader> reader_;
  // For each row of the file.
  std::vector<std::size_t> gene_of_row_;
};

// Writes a row-major square as TSV with a header and row names.
void WriteSquareTable(std::span<const std::string> genes, std::span<const double> cells,
                      const TextSink& sink);

}  // namespace silenced
