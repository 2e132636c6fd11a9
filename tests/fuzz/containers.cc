#include "tests/fuzz/containers.h"

#include <hdf5.h>
#include <minizip/zip.h>

#include <array>
#include <cstdint>
#include <vector>

#include "tests/fuzz/support.h"

namespace silenced::fuzz {
namespace {

constexpr std::size_t kStringWidth = 24;

// Failures are ignored throughout: a line that HDF5 refuses is left out.
struct Owned {
  hid_t id;
  ~Owned() { H5Idec_ref(id); }
};

hid_t TypeNamed(std::string_view kind) {
  if (kind == "i") return H5Tcopy(H5T_NATIVE_INT64);
  if (kind == "f") return H5Tcopy(H5T_NATIVE_DOUBLE);
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, kind == "v" ? H5T_VARIABLE : kStringWidth);
  return type;
}

std::string Packed(std::string_view kind, const std::vector<std::string>& words) {
  std::string bytes;
  const auto append = [&](auto value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
  };
  for (std::string word : words) {
    word.resize(kStringWidth);
    if (kind == "i") {
      append(std::int64_t{std::strtoll(word.c_str(), nullptr, 10)});
    } else if (kind == "f") {
      append(std::strtod(word.c_str(), nullptr));
    } else {
      bytes += word;
    }
  }
  return bytes;
}

void AddLine(hid_t file, std::string_view line) {
  std::string_view place = TakeUntil(line, ' ');
  const std::string path(TakeUntil(place, '@'));
  const std::string attribute(place);
  const std::string_view kind = TakeUntil(line, ' ');
  const hsize_t columns = std::strtoull(std::string(TakeUntil(line, ' ')).c_str(), nullptr, 10);
  std::vector<std::string> words;
  while (!line.empty()) words.emplace_back(TakeUntil(line, ' '));
  std::vector<const char*> pointers;
  pointers.reserve(words.size());
  for (const std::string& word : words) pointers.push_back(word.c_str());
  const std::string bytes = Packed(kind, words);
  const void* data = bytes.data();
  if (kind == "v") data = pointers.data();

  const std::array<hsize_t, 2> shape{columns > 0 ? words.size() / columns : words.size(), columns};
  const Owned type{TypeNamed(kind)};
  const Owned space{H5Screate_simple(columns > 0 ? 2 : 1, shape.data(), nullptr)};
  if (attribute.empty()) {
    const Owned links{H5Pcreate(H5P_LINK_CREATE)};
    H5Pset_create_intermediate_group(links.id, 1);
    const Owned made{
        H5Dcreate2(file, path.c_str(), type.id, space.id, links.id, H5P_DEFAULT, H5P_DEFAULT)};
    H5Dwrite(made.id, type.id, H5S_ALL, H5S_ALL, H5P_DEFAULT, data);
  } else {
    const Owned owner{H5Oopen(file, path.c_str(), H5P_DEFAULT)};
    const Owned made{
        H5Acreate2(owner.id, attribute.c_str(), type.id, space.id, H5P_DEFAULT, H5P_DEFAULT)};
    H5Awrite(made.id, type.id, data);
  }
}

}  // namespace

std::filesystem::path WriteWorkbook(std::string_view parts) {
  std::filesystem::path path = Scratch() / "book.xlsx";
  zipFile zip = zipOpen(path.c_str(), APPEND_STATUS_CREATE);
  while (!parts.empty()) {
    std::string_view part = TakeUntil(parts, '\f');
    const std::string name(TakeUntil(part, '\n').substr(0, 300));
    zipOpenNewFileInZip(zip, name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr, 0, 0);
    zipWriteInFileInZip(zip, part.data(), part.size());
    zipCloseFileInZip(zip);
  }
  zipClose(zip, nullptr);
  return path;
}

std::filesystem::path WriteTenxFolder(std::string_view parts) {
  std::filesystem::create_directory(Scratch() / "run");
  for (const char* name : {"run/matrix.mtx", "run/features.tsv", "run/barcodes.tsv"}) {
    ScratchFile(name, TakeUntil(parts, '\f'));
  }
  return Scratch() / "run";
}

std::filesystem::path WriteHdf5(std::string_view lines) {
  std::filesystem::path path = Scratch() / "cells.h5";
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Owned file{H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)};
  Require(file.id >= 0, "the reader closes its HDF5 file");
  while (!lines.empty()) AddLine(file.id, TakeUntil(lines, '\n'));
  return path;
}

}  // namespace silenced::fuzz
