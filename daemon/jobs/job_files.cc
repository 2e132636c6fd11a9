#include "daemon/jobs/job_files.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "daemon/store/keys.h"
#include "daemon/store/parsing.h"
#include "proto/wire/convert.h"

namespace silenced {

std::string JobFiles::PieceName(std::uint64_t run, PieceKey key) const {
  // Another version may cut the work differently.
  return keys::Piece(project_, job_, run, std::uint64_t{key.stage} << 32 | key.index) +
         SILENCED_VERSION;
}

std::optional<std::vector<double>> JobFiles::LoadPiece(std::uint64_t run, PieceKey key) const {
  std::optional<std::vector<double>> result;
  database_.Get(Family::kResults, PieceName(run, key), [&](std::string_view bytes) {
    std::vector<double>& numbers = result.emplace(bytes.size() / sizeof(double));
    bytes.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(double));
  });
  return result;
}

void JobFiles::SavePiece(std::uint64_t run, PieceKey key, std::span<const double> result) const {
  Database::Batch batch(database_, Family::kResults);
  batch.Put(PieceName(run, key),
            {reinterpret_cast<const char*>(result.data()), result.size_bytes()});
  batch.Write();
}

void JobFiles::ErasePieces() const {
  Database::Batch batch(database_, Family::kResults);
  batch.EraseRange(keys::Piece(project_, job_, 0, 0), keys::Piece(project_, job_ + 1, 0, 0));
  batch.Write();
}

std::size_t JobFiles::SaveResult(std::uint64_t run, const Inference& result,
                                 std::span<const std::string> genes) const {
  const std::size_t rows = result.table.empty() ? result.edges.size() : result.table[0].size();
  Database::Batch batch(database_, Family::kResults);
  for (std::size_t first = 0; first == 0 || first < rows; first += kPageRows) {
    const std::size_t count = std::min(kPageRows, rows - first);
    v1::EdgePage page;
    if (result.table.empty()) {
      *page.mutable_edges() = ToWire(std::span(result.edges).subspan(first, count), genes);
      *page.mutable_edges()->mutable_columns() = ToWire(result.columns, first, count);
    } else {
      *page.mutable_table() = ToWire(result.table, first, count);
    }
    batch.Put(keys::ResultPage(project_, job_, run, first / kPageRows), page.SerializeAsString());
    batch.Write();
  }
  // Before the record says that there is a result.
  database_.Sync(Family::kResults);
  return rows;
}

std::optional<v1::EdgePage> JobFiles::Page(std::uint64_t run, std::uint64_t index) const {
  return FindStored<v1::EdgePage>(database_, keys::ResultPage(project_, job_, run, index),
                                  Family::kResults);
}

void JobFiles::EraseResultsBefore(std::uint64_t run) const {
  Database::Batch batch(database_, Family::kResults);
  batch.EraseRange(keys::ResultPage(project_, job_, 0, 0),
                   keys::ResultPage(project_, job_, run, 0));
  batch.Write();
}

void JobFiles::EraseAll() const {
  Database::Batch batch(database_, Family::kTruth);
  batch.Erase(keys::Job(project_, job_));
  batch.Write();
  ErasePieces();
  EraseResultsBefore(std::numeric_limits<std::uint64_t>::max());
}

}  // namespace silenced
