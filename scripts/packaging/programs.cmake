# The component "programs": both programs, the manual and bash completion.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)

install(TARGETS silenced silence)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
              ${PROJECT_SOURCE_DIR}/LICENSE silenced.toml
        TYPE DOC)

set(completion ${CMAKE_CURRENT_BINARY_DIR}/silence)
install(CODE "execute_process(COMMAND \"$<TARGET_FILE:silence>\" completion bash
                              OUTPUT_FILE \"${completion}\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${completion} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# The licences of the npm packages in the dashboard's page.
set(notices ${CMAKE_INSTALL_DOCDIR}/notices)
set(modules ${PROJECT_BINARY_DIR}/clients/dashboard/page/node_modules)
foreach(module cytoscape d3-dispatch d3-force d3-quadtree d3-timer preact uplot)
  install(FILES ${modules}/${module}/LICENSE DESTINATION ${notices} RENAME ${module})
endforeach()
# This package has no licence file: its two notices open these sources.
install(FILES ${modules}/@bufbuild/protobuf/dist/esm/index.js
              ${modules}/@bufbuild/protobuf/dist/esm/wire/varint.js
        DESTINATION ${notices}/bufbuild-protobuf)
