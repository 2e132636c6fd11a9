add_suite(core_tests silenced_core)
