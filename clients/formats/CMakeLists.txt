pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(lzf REQUIRED IMPORTED_TARGET liblzf)
pkg_check_modules(hdf5 REQUIRED hdf5-serial)

find_sources()
add_library(silenced_formats STATIC ${sources})
target_link_libraries(silenced_formats
  PUBLIC silenced_data
  PRIVATE PkgConfig::isal PkgConfig::lzf)
target_include_directories(silenced_formats SYSTEM PRIVATE ${hdf5_INCLUDE_DIRS})
target_compile_options(silenced_formats PRIVATE ${hot} -fopenmp-simd)

# Static, so that commands that read no workbook or HDF5 file do not pay for loading them.
foreach(library hdf5_serial sz aec minizip expat z)
  find_library(${library}_archive lib${library}.a REQUIRED)
  target_link_libraries(silenced_formats PRIVATE ${${library}_archive})
endforeach()
