find_package(Boost 1.74 CONFIG REQUIRED)
find_program(NPM npm REQUIRED)

# The page is built in a copy of its folder, which keeps packages and generated files out of the
# source tree.
set(page ${CMAKE_CURRENT_BINARY_DIR}/page)
set(schema ${PROJECT_SOURCE_DIR}/proto/silenced/v1/silenced.proto)
set(manifests page/package.json page/package-lock.json page/.npmrc)
list(TRANSFORM manifests PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS page/*)
file(MAKE_DIRECTORY ${page})

add_custom_command(
  OUTPUT ${page}/installed
  COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
  COMMAND ${NPM} ci --omit=dev --prefer-offline --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch installed
  DEPENDS ${manifests}
  WORKING_DIRECTORY ${page}
  COMMENT "Installing the dashboard's npm packages")
add_custom_command(
  OUTPUT ${page}/dist/main.js ${page}/dist/main.css
  COMMAND ${CMAKE_COMMAND} -E rm -rf src
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/page .
  COMMAND protobuf::protoc --plugin=node_modules/.bin/protoc-gen-es --es_out=target=ts:src
          -I ${PROJECT_SOURCE_DIR}/proto/silenced/v1 ${schema}
  COMMAND ${NPM} run --silent bundle
  DEPENDS ${page}/installed ${page_sources} ${schema}
  WORKING_DIRECTORY ${page}
  COMMENT "Bundling the dashboard's page")

# ccache cannot see what `.incbin` reads, so the linker embeds the files.
add_custom_command(
  OUTPUT ${page}/assets.o
  COMMAND ${CMAKE_LINKER} -r -b binary -z noexecstack -o assets.o
          index.html icon.svg dist/main.js dist/main.css
  DEPENDS ${page}/dist/main.js ${page}/dist/main.css
  WORKING_DIRECTORY ${page})

find_sources()
add_library(silenced_dashboard STATIC ${sources} ${page}/assets.o)
target_link_libraries(silenced_dashboard
  PUBLIC silenced_client
  PRIVATE silenced_formats Boost::headers Threads::Threads)
target_compile_options(silenced_dashboard PRIVATE -O1)

# Two units: the files that include Beast, which is slow to compile, and the rest.
set_target_properties(silenced_dashboard PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP logic)
set_source_files_properties(page_socket.cc server.cc PROPERTIES UNITY_GROUP beast)

add_custom_target(lint_page
  COMMAND ${NPM} ci --prefer-offline --loglevel=error
  COMMAND ${NPM} run --silent lint
  WORKING_DIRECTORY ${page})
add_dependencies(lint_page silenced_dashboard)
