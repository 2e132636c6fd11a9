find_package(RocksDB REQUIRED)
find_package(spdlog REQUIRED)
find_package(CLI11 REQUIRED)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)

add_schema(silenced_records ${PROJECT_SOURCE_DIR} daemon/store/records)
target_link_libraries(silenced_records PUBLIC silenced_schema)

find_sources()
list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
add_library(silenced_daemon STATIC ${sources})
target_link_libraries(silenced_daemon
  PUBLIC silenced_core silenced_wire silenced_records RocksDB::rocksdb-shared Threads::Threads
  PRIVATE spdlog::spdlog PkgConfig::toml)

add_executable(silenced main.cc)
target_link_libraries(silenced PRIVATE silenced_daemon CLI11::CLI11)
set_source_files_properties(main.cc PROPERTIES COMPILE_OPTIONS -O1)
