from own_folder import own_folder  # noqa: F401
