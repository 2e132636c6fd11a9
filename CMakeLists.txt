cmake_minimum_required(VERSION 3.22)
project(silenced VERSION 0.1.0 LANGUAGES C CXX)

option(SILENCED_TESTS "Build the tests and benchmarks" OFF)
option(SILENCED_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(hot $<$<CONFIG:Release>:-O3>)  # For the libraries that hold the inner loops.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
# Static, like OpenBLAS: loading the two takes longer than most commands of `silence` do.
set(Protobuf_USE_STATIC_LIBS ON)
find_package(Protobuf REQUIRED)

# Designated initialisers leave defaulted members out on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${SILENCED_WERROR}>:-Werror>)
add_link_options(LINKER:--as-needed)
include_directories(${PROJECT_SOURCE_DIR})

# Sets `sources` to the C++ files below the calling folder.
macro(find_sources)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
endmacro()

add_subdirectory(core)
add_subdirectory(proto)
add_subdirectory(daemon)
add_subdirectory(clients)
# Most of a source's time goes on the headers that it shares with its neighbours.
set_target_properties(silenced_data silenced_core silenced_daemon silenced_client silenced_formats
  PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
add_subdirectory(scripts/packaging)
if(SILENCED_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
