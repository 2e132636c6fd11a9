add_executable(time_associations time_associations.cc)
target_link_libraries(time_associations PRIVATE silenced_core)

add_executable(soak soak.cc)
target_link_libraries(soak PRIVATE silenced_client)

find_package(RocksDB REQUIRED)
add_executable(limits limits.cc)
target_link_libraries(limits PRIVATE silenced_client silenced_core RocksDB::rocksdb-shared)
target_compile_options(limits PRIVATE -O3)
