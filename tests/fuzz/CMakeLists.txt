option(SILENCED_FUZZ "Link the fuzz targets with libFuzzer; needs Clang" OFF)

if(SILENCED_FUZZ)
  foreach(library core data formats schema wire daemon dashboard)
    target_compile_options(silenced_${library} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  # Its comparisons are of loop counters, and tracing them takes longer than the arithmetic.
  target_compile_options(silenced_core PRIVATE -fno-sanitize-coverage=trace-cmp,stack-depth)
endif()

set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)
add_test(NAME fuzz_seeds
  COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/seeds.py $<TARGET_FILE:silence> ${seeds})
set_tests_properties(fuzz_seeds PROPERTIES FIXTURES_SETUP seeds)

# Makes fuzz_`name` from `name`.cc and the further sources, and a test that replays its seeds and
# every input that once broke it.
function(add_fuzz_target name)
  set(target fuzz_${name})
  add_executable(${target} ${name}.cc driver.cc ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${target} PRIVATE -O1)
  file(GLOB regressions CONFIGURE_DEPENDS regressions/${name})
  if(SILENCED_FUZZ)
    target_compile_definitions(${target} PRIVATE SILENCED_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    set(replay -runs=0 -entropic=0 -detect_leaks=0)
  endif()
  add_test(NAME ${target} COMMAND ${target} ${replay} ${seeds}/${name} ${regressions})
  set_tests_properties(${target} PROPERTIES FIXTURES_REQUIRED seeds TIMEOUT 300)
endfunction()

add_fuzz_target(requests wire_fields.cc)
target_link_libraries(fuzz_requests PRIVATE silenced_daemon)

add_fuzz_target(tables containers.cc)
target_link_libraries(fuzz_tables PRIVATE silenced_formats)
target_include_directories(fuzz_tables SYSTEM PRIVATE ${hdf5_INCLUDE_DIRS})

set(cli_parsers arguments.cc console.cc feed_journal.cc shard_file.cc when.cc)
list(TRANSFORM cli_parsers PREPEND ${PROJECT_SOURCE_DIR}/clients/cli/)
add_fuzz_target(parsers ${cli_parsers})
target_link_libraries(fuzz_parsers PRIVATE silenced_formats silenced_core silenced_wire)

add_fuzz_target(routes)
target_link_libraries(fuzz_routes PRIVATE silenced_dashboard silenced_daemon)
