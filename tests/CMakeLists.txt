find_package(GTest REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# One test program from the calling folder's sources, linked with the further arguments. They are
# compiled as one unit, since GoogleTest's headers cost more than the tests do.
function(add_suite name)
  find_sources()
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${name} PRIVATE -O1)
  target_link_libraries(${name} PRIVATE GTest::gtest_main GTest::gmock ${ARGN})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endfunction()

add_subdirectory(core)
add_subdirectory(daemon)
add_subdirectory(clients/formats)
add_subdirectory(clients/cpp)
add_subdirectory(fuzz)
add_subdirectory(bench)
