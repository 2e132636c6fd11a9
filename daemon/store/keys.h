// The keys of the database. Numbers are big-endian, so that keys sort as they do.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace silenced::keys {

inline std::string Number(std::uint64_t value) {
  std::string bytes(8, '\0');
  for (int i = 7; i >= 0; --i, value >>= 8) bytes[i] = static_cast<char>(value);
  return bytes;
}

inline std::uint64_t ParseNumber(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

// How many writes there have been. Each write ends by storing it.
inline constexpr std::string_view kLastWrite = "W";
inline constexpr std::string_view kReceipts = "R";
inline constexpr std::string_view kWipes = "X";
inline constexpr std::string_view kData = "D";
inline constexpr std::string_view kProjects = "P";

inline std::string Project(const std::string& name) { return std::string(kProjects) + name; }
// Not under a project's prefix, so that a late retry cannot reach a project made anew.
inline std::string Receipt(const std::string& digest) { return std::string(kReceipts) + digest; }
// Stands while files may hold values that were erased by this change.
inline std::string Wipe(std::uint64_t project, std::uint64_t sequence) {
  return std::string(kWipes) + Number(project) + Number(sequence);
}

// All of a project's data lie from Data to DataEnd.
inline std::string Data(std::uint64_t project) { return std::string(kData) + Number(project); }
inline std::string DataEnd(std::uint64_t project) { return Data(project) + '\xff'; }

inline std::string Progress(std::uint64_t project) { return Data(project) + 's'; }
inline std::string Records(std::uint64_t project) { return Data(project) + 'r'; }
inline std::string Record(std::uint64_t project, std::uint64_t sequence) {
  return Records(project) + Number(sequence);
}
inline std::string Values(std::uint64_t project, std::uint64_t sequence) {
  return Data(project) + 'v' + Number(sequence);
}
// Each holds the sequence of the latest record with that ID or those values.
inline std::string Id(std::uint64_t project, const std::string& id) {
  return Data(project) + 'i' + id;
}
inline std::string Fingerprint(std::uint64_t project, std::uint64_t fingerprint) {
  return Data(project) + 'f' + Number(fingerprint);
}
// Stands for purged values.
inline std::string Purged(std::uint64_t project, std::uint64_t fingerprint) {
  return Data(project) + 'x' + Number(fingerprint);
}
inline std::string Jobs(std::uint64_t project) { return Data(project) + 'j'; }
inline std::string Job(std::uint64_t project, std::uint64_t job) {
  return Jobs(project) + Number(job);
}
// A v1.Pin without its regulators, and its stored.Past.
inline std::string Pins(std::uint64_t project) { return Data(project) + 'q'; }
inline std::string Pin(std::uint64_t project, const std::string& name) {
  return Pins(project) + name;
}
inline std::string Pinned(std::uint64_t project, const std::string& name) {
  return Data(project) + 'u' + name;
}

// In the column family of results.
inline std::string Network(std::uint64_t project) { return Data(project) + 'n'; }
// A v1.Revision, and its stored.Past.
inline std::string Revisions(std::uint64_t project) { return Data(project) + 'h'; }
inline std::string Revision(std::uint64_t project, std::uint64_t revision) {
  return Revisions(project) + Number(revision);
}
inline std::string Pasts(std::uint64_t project) { return Data(project) + 'e'; }
inline std::string Past(std::uint64_t project, std::uint64_t revision) {
  return Pasts(project) + Number(revision);
}
// A v1.Genes with only the regulators.
inline std::string Regulators(std::uint64_t project, std::uint64_t hash) {
  return Data(project) + 'g' + Number(hash);
}
// A job's run is named by its sequence.
inline std::string Piece(std::uint64_t project, std::uint64_t job, std::uint64_t run,
                         std::uint64_t piece) {
  return Data(project) + 'p' + Number(job) + Number(run) + Number(piece);
}
inline std::string ResultPage(std::uint64_t project, std::uint64_t job, std::uint64_t run,
                              std::uint64_t page) {
  return Data(project) + 'o' + Number(job) + Number(run) + Number(page);
}

// In the column family of checkpoints.
inline std::string Manifest(std::uint64_t project) { return Data(project) + 'm'; }
inline std::string Tile(std::uint64_t project, std::uint64_t generation, std::uint64_t index) {
  return Data(project) + 't' + Number(generation) + Number(index);
}

}  // namespace silenced::keys
