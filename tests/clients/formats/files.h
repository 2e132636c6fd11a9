// Scratch files, and what the readers make of them.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "clients/formats/input.h"
#include "core/data/error.h"

namespace silenced {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class FilesTest : public testing::Test {
 protected:
  FilesTest() {
    std::filesystem::create_directories(folder_);
    options_.note = [this](const std::string& note) { notes_ += note + "\n"; };
  }
  ~FilesTest() override { std::filesystem::remove_all(folder_); }

  std::filesystem::path Write(const std::string& name, std::string_view bytes) const {
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    return folder_ / name;
  }

  // Reads `options_.files` into `experiments_`, and returns "genes | id values | id values" or
  // "refused: message".
  std::string ReadFiles() {
    experiments_.clear();
    std::string text;
    try {
      ReadInput(options_, [&](Block& block) {
        if (block.first == 0) text += fmt::format("{}", fmt::join(block.table.genes, " "));
        for (const Experiment& experiment : block.experiments) {
          text += fmt::format(" | {} {}", block.unnamed ? "?" : experiment.id,
                              fmt::join(experiment.values.values, " "));
          experiments_.push_back(experiment);
        }
      });
    } catch (const Error& error) {
      return std::string("refused: ") + error.what();
    }
    return text;
  }

  std::string Read(std::string_view table) {
    options_.files = {Write("t.txt", table)};
    return ReadFiles();
  }

  void Know(const std::vector<std::string>& genes) {
    options_.read.known_genes = [genes](std::size_t) { return genes; };
  }

  const std::filesystem::path folder_ =
      std::filesystem::path(testing::TempDir()) / fmt::format("silenced-formats-{}", getpid());
  InputOptions options_;
  std::vector<Experiment> experiments_;
  std::string notes_;
};

}  // namespace silenced
