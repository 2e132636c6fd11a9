# What `cmake --install` installs, and the Debian package.
include(GNUInstallDirs)

include(programs.cmake)
include(client.cmake)
include(debian/package.cmake)
