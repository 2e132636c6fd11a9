pkg_check_modules(zmq REQUIRED IMPORTED_TARGET libzmq)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# Compiles `root`/`name`.proto into `target`, which then offers the header "`name`.pb.h".
function(add_schema target root name)
  set(output ${PROJECT_BINARY_DIR}/generated)
  add_custom_command(
    OUTPUT ${output}/${name}.pb.cc ${output}/${name}.pb.h
    COMMAND protobuf::protoc --cpp_out=${output} -I ${root} -I ${PROJECT_SOURCE_DIR}/proto
            ${root}/${name}.proto
    DEPENDS ${root}/${name}.proto ${PROJECT_SOURCE_DIR}/proto/silenced/v1/silenced.proto)
  add_library(${target} STATIC ${output}/${name}.pb.cc)
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${output}>)
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf-lite)
  target_compile_options(${target} PRIVATE -w)
endfunction()

add_schema(silenced_schema ${CMAKE_CURRENT_SOURCE_DIR} silenced/v1/silenced)

find_sources()
add_library(silenced_wire STATIC ${sources})
target_link_libraries(silenced_wire PUBLIC silenced_schema silenced_data PkgConfig::zmq)
target_compile_definitions(silenced_wire PUBLIC SILENCED_VERSION="${PROJECT_VERSION}")

# It needs core, which clients do not link, so it keeps an object file of its own.
set_source_files_properties(wire/analysis.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
