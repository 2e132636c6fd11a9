pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)

find_sources()
add_library(silenced_formats STATIC ${sources})
target_link_libraries(silenced_formats
  PUBLIC silenced_data
  PRIVATE OpenMP::OpenMP_CXX PkgConfig::isal)
target_compile_options(silenced_formats PRIVATE -O3)
