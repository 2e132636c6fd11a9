pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)

add_suite(formats_test silenced_formats PkgConfig::isal)
