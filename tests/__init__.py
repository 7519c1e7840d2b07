"""A regular package, as gmqtt installs a top-level `tests` that would shadow a namespace one."""
