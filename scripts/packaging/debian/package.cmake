# The .deb: the component "programs", and "debian", which a plain install leaves out.
set(only_debian COMPONENT debian EXCLUDE_FROM_ALL)
set(here ${CMAKE_CURRENT_LIST_DIR})

install(FILES silenced.service DESTINATION /lib/systemd/system ${only_debian})
install(FILES silenced.toml DESTINATION /etc/silenced ${only_debian})
install(FILES ${here}/copyright TYPE DOC ${only_debian})

# The licences of the libraries that are linked statically or compiled in from headers.
foreach(library cppzmq-dev libaec-dev libcli11-dev libeigen3-dev libexpat1-dev libfast-float-dev
                libfmt-dev libhdf5-dev libhwy-dev libminizip-dev libopenblas-openmp-dev
                libprotobuf-dev libspdlog-dev libtbb-dev libtomlplusplus-dev libutfcpp-dev
                libxxhash-dev nlohmann-json3-dev zlib1g-dev)
  string(REGEX REPLACE "-dev$" "" name ${library})
  install(FILES /usr/share/doc/${library}/copyright DESTINATION ${notices} RENAME ${name}
          ${only_debian})
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} silenced programs /
                                 ${PROJECT_BINARY_DIR} silenced debian /)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The silenced authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "daemon that keeps a gene regulatory network current")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Instruments send experiments as they finish. The daemon stores them, silences
the indirect correlations, and tells subscribers which edges changed.
Includes the command silence, and a systemd unit that is off until enabled.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS passwd)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS bash-completion)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
    ${here}/conffiles ${here}/postinst ${here}/prerm ${here}/postrm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
