find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

find_sources()
add_executable(silence ${sources})
target_link_libraries(silence
  PRIVATE silenced_dashboard silenced_client silenced_formats silenced_core
          CLI11::CLI11 nlohmann_json::nlohmann_json)

# The subcommands are small beside the headers that they share, so they compile as one unit. The
# two files that hold a large header-only library stay apart, and rarely need compiling again.
set_target_properties(silence PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(command_line.cc json.cc
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O1)
